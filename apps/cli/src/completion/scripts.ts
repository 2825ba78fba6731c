import { answer } from '../output/answer.ts'

// Each script only passes the words so far to `weft __complete`, so none goes out of date with the program.
// The answer's first line is `words`, `files` or `folders`. Each further line is a word, a tab and its description.
// No answer is ever evaluated, since the names come from a project's files.

const BASH = String.raw`# Add this to ~/.bashrc: eval "$(weft completion bash)"
_weft() {
  local line=@{COMP_LINE:0:COMP_POINT} words lines word
  read -ra words <<<"$line"
  [[ $line == *[[:space:]] ]] && words+=('')
  mapfile -t lines < <("@{words[0]/#\~/$HOME}" __complete -- "@{words[@]:1}" 2>/dev/null)
  COMPREPLY=()
  case @{lines[0]-} in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
  esac
  # Bash replaces only what follows the last : or =, and is given that part as $2.
  local whole=@{words[-1]//[\"\']/}
  local kept=@{whole%"$2"}
  for word in "@{lines[@]:1}"; do
    word=@{word%%$'\t'*}
    word=@{word#"$kept"}
    [[ $word =~ ^[[:alnum:]_.:=+^/-]*$ || @{words[-1]} == [\"\']* ]] || printf -v word %q "$word"
    COMPREPLY+=("$word")
  done
  [[ @{#COMPREPLY[@]} == 1 && @{COMPREPLY[0]} == *: ]] && compopt -o nospace
  return 0
}
complete -F _weft weft
`

const ZSH = String.raw`#compdef weft
# Add this to ~/.zshrc, after compinit: eval "$(weft completion zsh)"
_weft() {
  local -a lines whole open
  local line word
  lines=("@{(@f)$(@{(Q)words[1]/#\~/$HOME} __complete -- "@{(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
  case $lines[1] in
    files) compset -P '-*='; _files; return ;;
    folders) compset -P '-*='; _files -/; return ;;
  esac
  for line in "@{(@)lines[2,-1]}"; do
    word=@{line%%$'\t'*}
    if [[ $word == *: ]]; then open+=("$word")
    else whole+=("@{word//:/\\:}@{@{line#*$'\t'}:+:}@{line#*$'\t'}"); fi
  done
  compadd -S '' -a open
  _describe weft whole
}
if [[ $funcstack[1] == _weft ]]; then _weft "$@"; else compdef _weft weft; fi
`

const FISH = String.raw`# Save this as ~/.config/fish/completions/weft.fish
function __weft_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l lines ($words[1] __complete -- $words[2..] "$current" 2>/dev/null)
    set -l flag (string match -r -- '^--[^=]*=' "$current")
    set -l path (string replace -r -- '^--[^=]*=' '' "$current")
    switch "$lines[1]"
        case files
            __fish_complete_path "$path" | string replace -r -- '^' "$flag"
        case folders
            __fish_complete_directories "$path" | string replace -r -- '^' "$flag"
        case words
            string join \n -- $lines[2..]
    end
end
complete -c weft -f -a '(__weft_complete)'
`

/** `@{` stands for the shells' `$` and brace, which a template would take for its own. */
export async function printScript(_flags: unknown, shell: 'bash' | 'zsh' | 'fish'): Promise<number> {
  const script = { bash: BASH, zsh: ZSH, fish: FISH }[shell].replaceAll('@{', () => '${')
  answer({ script }, () => process.stdout.write(script))
  return 0
}

// Makes templates by chance. A word such as $int stands for one of that rule's lines, which semicolons part.

const RULES = {
  int: `0; 1; 2; 3; 7; 12; (-4); 90071992547409931; n; ($int + $int); ($int - $int); ($int * $int); ($int // 3); ($int % 5);
    (2 ** 3 ** 2); (-2 ** 2); $list | length; $text | length; $text | int; $float | int; $ints[0]; $ints | first; $ints | sum; d.a; d['b']`,
  float: `0.5; 2.0; 2.5; 1e21; 0.00001; (-3.75); ($int / 2); ($float + $int); ($float * $float); $float | round; $float | round(1);
    ($float // 2); ($float % 2); $int | float`,
  decimal: `dec; (dec + $int); (dec * dec); (dec / 8); (dec - 0); dec | round(1); (-dec); dec | int; dec | float; (dec // 2); (dec % 2)`,
  text: `'a'; 'Hello World'; ''; ' pad '; "it's"; '12'; 'a,b,,c'; 'é\\n'; s; ($any ~ $any); ($text + $text); $text.lower(); $text.upper();
    $text.strip(); $text.replace('l', $text); $text[1:]; $text[::-1]; $text[-2:5]; '{} and {}'.format($any, $any); '{0:>6}|{x}'.format($text, x=$int);
    ', '.join($texts); $list | join($text); $text | trim; $text | lower; $text | upper; $text | replace('a', 'b'); $any | string;
    $text | indent(2, true); '%s=%d' | format($any, $int); ('%5.1f' % $float); tojson($data); $text | as_text; $text | as_number`,
  ints: '[3, 1, 2]; [1, 1]; xs; [$int, $int]; range($small) | list; $ints | sort; $ints | sort(reverse=true); $ints | unique | list; ($ints + $ints); $ints | select("odd") | list; $ints | reject("equalto", 1) | list; $ints[1:]',
  small: '0; 1; 3; 4',
  texts: `['b', 'A', 'a']; [$text]; $text.split(','); $text.split(); $texts | map('upper') | list; $texts | sort; $texts | unique | list;
    users | map(attribute='name') | list; users | selectattr('age', 'equalto', 30) | map(attribute='name') | list;
    users | rejectattr('name', 'in', ['Ann']) | map(attribute='name') | list; d.keys() | list; $text | list`,
  list: `$ints; $texts; []; [$any, $any]; ($any,); ($any, $any); $list | batch(2) | list; $dict.items() | list; $dict.values() | list;
    [[1, 2], [3, 4]] | map(attribute=1) | list; $ints.copy(); zip($ints, $texts) | list; $dict | dictsort`,
  dict: `{}; d; {'a': $any, '_b': $any}; {'z': 1, 'a': $int}; dict(k=$any); $dict.copy(); fromjson('{"a": [1, 2.5, null]}')`,
  data: `$int; $ints; $texts; $text; 2.5; 2.0; none; true; {'b': $int, 'a': $texts}`,
  bool: `true; False; ($any == $any); ($any != $any); ($int < $int); ($float >= $int); ($text < $text); (1 < $int <= 7); ($any in $list);
    ($text not in $text); ('a' in $dict); (not $any); ($any is $test); ($any is not $test); $text.startswith('H'); $text.endswith($text);
    $any | is_list; (set($ints) == set($ints)); ([] | select is iterable); (not [] | map('upper'))`,
  test: 'none; string; defined; undefined; mapping; iterable; sequence; callable; number; true; false',
  missing: `nothing; d.nothing; none.x; xs[9]; ($any if false); s.__class__; nothing | default($any); none | default(1); '' | default(1, true);
    nothing | length; nothing | list; nothing.x; nothing(); (nothing + 1); ('a' + 1); (1 / 0); range(100001)`,
  any: `$int; $int; $float; $text; $text; $list; $dict; $bool; none; None; $missing; $decimal; ($any or $any); ($any and $any);
    ($any if $any else $any); $dict.get('a'); $dict.get('q', $any); $dict['_b']; {1: 'a', none: $any, (1, 2): 3}; d | attr('a'); 1 + 2 ~ 3; 2 * '3' | int`,
  date: `modules.datetime.date(2024, 2, 29); modules.datetime.date.fromisoformat('2023-01-01'); ($date + $span); ($date - $span); $moment.date()`,
  moment: `modules.datetime.datetime(2024, 3, 10, 2, 30); modules.datetime.datetime.strptime('01/02/2023 04:05', '%d/%m/%Y %H:%M');
    modules.datetime.datetime.fromisoformat('2023-11-05T01:30:00.250'); ($moment + $span); $moment.replace(day=1, minute=0)`,
  span: `modules.datetime.timedelta(days=$small); modules.datetime.timedelta(hours=-5, seconds=1); modules.datetime.timedelta(weeks=9); ($date - $date); ($span * 2)`,
  zone: `modules.pytz.timezone('America/New_York'); modules.pytz.timezone('Asia/Kolkata'); modules.pytz.utc`,
  module: `$date; $moment; $span; $span.days; $span.total_seconds(); $date.weekday(); $date.isoformat(); $date < $date; [$date, $span, $moment];
    $moment.strftime('%Y%m%d %H:%M:%S %j %a %b'); modules.datetime.time(4, 5); $zone.localize($moment); $zone.localize($moment).astimezone($zone);
    modules.re.sub('(l+)(o)', '\\\\2\\\\1', $text); modules.re.sub('(?P<n>[aeo])', '<\\\\g<n>>', $text); modules.re.findall('\\\\w+', $text);
    modules.re.split('[, ]', $text); modules.re.match('(?i)h(e)', $text) is none; modules.re.search('(\\\\d)(\\\\d)', 'a12').groups();
    modules.itertools.product($ints, 'ab') | list; modules.itertools.chain($ints, $texts) | list; set($ints) | sort; set([1]).union([1])`,
  loop: 'index; index0; first; last; length; revindex; previtem; nextitem; cycle("a", "b")',
  out: '{{ $any }}; {{ $any }}; {{ $module }};  {{- $any -}} ; {{ v }}; $body',
  body: `{{ $any }}; {{ $data | tojson }}; {{ $module }}; $out\n$out; a {%- if $any -%} $out {%- endif %} b; {% if $any: %}$out{% elif $any %}2{% else %}$out{% endif %};
    {% set v = $any %}$out{{ v }}; {% set v %} $out {% endset %}{{ v | trim }}; {% set a, b = $any, $any %}{{ b }}{{ a }};
    {% set v = 1 %}{% for x in $list %}{% set v = x %}{{ loop.$loop }}{% endfor %}{{ v }}; {% for x in $any %}{{ x }},{% else %}none{% endfor %};
    {% for k, x in $dict.items() if x %}{{ k }}={{ x }}{{ ', ' if not loop.last }}{% endfor %};
    {% for x in $ints %}{% if x == 1 %}{% continue %}{% elif x == 2 %}{% break %}{% endif %}$out{% endfor %};
    {% set ns = namespace(t=0) %}{% for x in $ints %}{% set ns.t = ns.t + x %}{% endfor %}{{ ns.t }};
    {% set l = [] %}{% do l.append($any) %}{{ l.extend($list) }}{{ l.pop() }}{{ l }}; {% set m = {} %}{% do m.update($dict) %}{{ m.pop('a', 0) }}{{ m }};
    {% set g = $ints | map('string') %}{{ g | list }}{{ g | list }}; {% raw %}{{ x }} {% endraw %}$out; {# note #} $out {#- note -#} !;
    {% filter upper %}$out{% endfilter %}; {% with v = $any %}$out{% endwith %}{{ v }};
    {% macro f(a, b=[]) %} {{ b.append(a) }}{{ b }} {% endmacro %}{{ f($any) }}{{ f() }}{{ f(*$ints) }};
    {% macro f(a) %}{{ a }}{{ varargs }}{{ kwargs }}{% endmacro %}{% set g = f %}{{ g(1, *$list, **{'k': $any}) }};
    {% macro f(a: int) %}lost{% for x in [1] %}{{ return($any) }}{% endfor %}{% endmacro %}{{ [f(1)] }};
    {% macro f() %}<{{ caller($any) }}>{% endmacro %}{% call(v) f() %}$out{% endcall %}`,
}

const LINES = Object.fromEntries(Object.entries(RULES).map(([name, text]) => [name, text.split(/;\s+/)]))
const DEEPEST = 4

export const CONTEXT = {
  n: 7,
  s: 'Hello World',
  xs: [3, 1, 2],
  d: { a: 1, b: 2 },
  users: [
    { name: 'Ann', age: 30 },
    { name: 'bob', age: 25 },
  ],
}
export const DECIMAL = '12.350'

export function templates(count, seed) {
  let state = seed
  const pick = (items) => {
    state = (state * 48271) % 2147483647
    return items[state % items.length]
  }
  const expand = (name, depth) => {
    const flat = LINES[name].filter((line) => !line.includes('$'))
    const line = pick(depth >= DEEPEST && flat.length > 0 ? flat : LINES[name])
    return line.replace(/\$([a-z]+)(?=([.[]?))/g, (_, inner, next) => {
      const text = expand(inner, depth + 1)
      return next ? `(${text})` : text
    })
  }
  return Array.from({ length: count }, () => expand('body', 0))
}

#include "random_template.h"

#include <map>
#include <random>
#include <vector>

namespace daybook::jinja {
namespace {

/// `$x` stands for an expansion of the rule x. The first `leaves` forms of a rule end the recursion soon.
struct Rule {
    std::size_t leaves;
    std::vector<std::string_view> forms;
};

// clang-format off
const std::map<char, Rule> grammar = {
    {'i', {8, {"0", "1", "2", "3", "7", "(-1)", "(-4)", "n", "($i + $i)", "($i - $i)", "($i * $i)", "($i // $i)",
        "($i % $i)", "($s | length)", "($l | length)", "($l | sum)", "($f | int)", "($s | int($i))", "$s.find($s)",
        "$s.rfind($s, $i)", "$s.count($s, $i, $i)", "$l.count($i)", "($i | abs)", "$d.get($s, $i)", "($s | wordcount)",
        "($i if $b else $i)"}}},
    {'f', {5, {"0.5", "2.675", "1e-5", "(-1234.5)", "10.0", "($i / $i)", "($f * $f)", "($f + $i)", "($f // $f)", "($f % $f)",
        "($f | round($i))", "($f | round(1, 'floor'))", "($i | float)", "($f ** 2)"}}},
    {'s', {10, {"''", "'a'", "'b'", "' '", "'Ab cD'", "'a,b,,a'", "'é日😀'", R"(" it's\n\tx ")", "'12'", "t", "($s ~ $a)",
        "($s + $s)", "($s * $i)", "$s[$i:$i]", "$s[::$i]", "$s[$i:]", "($s | upper)", "($s | lower)", "($s | title)",
        "($s | capitalize)", "($s | trim)", "($s | replace($s, $s))", "($s | center($i))", "($s | indent($i, $b, $b))",
        "($s | reverse)", "($s | truncate(7, $b, '..', 0))", "($a | string)", "($l | join($s))",
        "$s.join($w)", "$s.strip($s)", "$s.rstrip()", "$s.title()", "$s.swapcase()", "$s.replace($s, $s, $i)",
        "$s.zfill($i)", "$s.ljust($i, '.')", "$s.removesuffix($s)", "('%s|%r' % ($a, $a))", "('%5d|%-+4d|%03d' % ($i, $i, $f))",
        "('%.2f|%g|%10.1e' % ($f, $f, $f))", "'{}|{!r}|{:^7}'.format($a, $s, $s)", "'{:,}|{:08.2f}|{:.3}'.format($i, $f, $f)",
        "'{:#b}|{:=+5}|{:>9}'.format($i, $i, $f)", "($a | tojson ~ '')", "($s | urlencode)", "m($a)", "m($a, b=$a)"}}},
    {'l', {4, {"[]", "[3, 1, 2]", "[1, 1]", "xs", "[$i, $i]", "($l + $l)", "($l * 2)", "$l[$i:$i:$i]", "$l[:$i]",
        "(range($i) | list)", "(range($i, $i, $i) | list)", "($l | sort(reverse=$b))", "($l | unique | list)",
        "($l | select('odd') | list)", "($l | reject('lt', $i) | list)", "($w | map('length') | list)",
        "($l | reverse | list)", "($d.values() | list)"}}},
    {'w', {2, {"['b', 'A', 'a']", "['x']", "[$s, $s]", "$s.split()", "$s.split($s, $i)", "$s.rsplit($s, $i)",
        "$s.rsplit(none, $i)", "$s.splitlines($b)", "($s.partition($s) | list)", "($s | list)", "($w | sort)",
        "($w | unique | list)", "($d | list)", "($l | map('string') | list)"}}},
    {'d', {3, {"{}", "{'b': 1, 'A': 2}", "map", "{$s: $i, $s: $i}", "dict($d, a=$i)", "dict($d | dictsort)", "$d.copy()"}}},
    {'b', {2, {"true", "false", "(not $a)", "($a == $a)", "($i < $i <= $i)", "($s > $s)", "($l >= $l)", "($f != $i)",
        "($s in $s)", "($a not in $l)", "($s in $d)", "($a is string)", "($a is number)", "($a is sequence)",
        "($a is iterable)", "($a is defined)", "($s is lower)", "$s.startswith($s, $i)", "$s.isalpha()", "$s.istitle()"}}},
    {'a', {4, {"none", "$i", "$s", "$f", "$l", "$w", "$d", "$b", "($a, $a)", "($a or $a)", "($a and $a)", "($a if $b)",
        "$l[$i]", "$s[$i]", "$d[$s]", "($l | first)", "($w | max)", "($a | default($a, $b))", "($l | batch(2) | list)",
        "($l | slice(2, 0) | list)", "($w | groupby(0))", "($d | dictsort(by='value'))", "$d.items()", "($a + $a)",
        "($a < $a)", "($a | length)", "($a | int)"}}},
    {'-', {3, {"", "", "-"}}},
    {'T', {4, {"{{$- $a $-}}", "{{ $s }} ", " x\n ", "{#$- c $-#}", "$T$T", "$T$T$T", "{%$- if $a $-%}$T{%$- endif $-%}",
        "{% if $b %}$T{% elif $a %}$T{% else %}$T{% endif %}", "{% set n = $i %}$T", "{% set t = $s $-%}$T",
        "{% set t %}$T{% endset %}$T", "{% do xs.append($i) %}$T", "{% do map.update($d) %}$T", "{% set ns.v = $a %}$T",
        "{% for n in $l[:3] $-%}$T{{ ',' if not loop.last }}{% else %}$T{% endfor %}",
        "{% for t in $w if $b %}{{ loop.revindex }}$T{%$- endfor %}",
        "{% for n in $l[:3] %}$T{% if $b %}{% break %}{% elif $b %}{% continue %}{% endif %}$T{% endfor %}",
        "{% with n = $i %}$T{% endwith %}", "{% filter upper %}$T{% endfilter %}", "{% call(n) each($l) %}$T{% endcall %}"}}},
};
// clang-format on

void expand(std::string_view form, int depth, std::mt19937& random, std::string& out) {
    for (std::size_t i = 0; i < form.size(); ++i) {
        if (form[i] != '$') {
            out += form[i];
            continue;
        }
        const char name = form[++i];
        const Rule& rule = grammar.at(name);
        const std::size_t choices = depth > 0 ? rule.forms.size() : rule.leaves;
        const bool startsExpression =
            name != 'T' && form.starts_with('{') && form.size() > 1 && (form[1] == '{' || form[1] == '%');
        expand(rule.forms[random() % choices], startsExpression ? 1 : depth - 1, random, out);
    }
}

} // namespace

std::string randomTemplate(unsigned seed) {
    std::mt19937 random(seed);
    std::string source =
        "{% set n, t, xs, map, ns = 5, 'Text', [4], {'a': 0}, namespace() %}"
        "{% macro m(a, b=n) %}<{{ a }}{{ b }}>{% endmacro %}"
        "{% macro each(items) %}{% for i in items[:2] %}{{ caller(i) }}{% endfor %}{% endmacro %}";
    expand(seed % 2 == 0 ? "[{{ $a }}{{ $s }}]" : "$T", 2, random, source);
    return source + "|{{ n }}{{ t }}{{ xs }}{{ map }}{{ ns.v }}";
}

} // namespace daybook::jinja

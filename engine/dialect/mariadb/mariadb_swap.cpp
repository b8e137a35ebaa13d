#include "dialect/mariadb/mariadb_swap.h"

#include "base/containers.h"
#include "base/text.h"
#include "dialect/standard/standard_dialect.h"

#include <fmt/format.h>

namespace daybook {
namespace {

constexpr std::string_view quotedViewName =
    "concat('`', replace(table_schema, '`', '``'), '`.`', replace(table_name, '`', '``'), '`')";

/// Gives the `name` of each view on the table that is to go on working.
std::string viewsToKeep(const Dialect& dialect, const RenameSwap& swap) {
    const auto name = [&](const Relation& relation) {
        return dialect.literal(dialect.render({{}, relation.schema, relation.identifier}));
    };
    return fmt::format(
        "select {} as name\n    from information_schema.views where instr(view_definition, {}) "
        "having name not in (''{}{})",
        quotedViewName, name(swap.live), swap.rebuiltLater.empty() ? "" : ", ",
        joinMapped(swap.rebuiltLater, ", ", name));
}

std::string renames(const Dialect& dialect, const Relation& live, const Relation& out, const Relation& in) {
    return fmt::format("{0} to {1}, {2} to {0}", dialect.render(live), dialect.render(out),
                       dialect.render(in));
}

} // namespace

/// The SELECT fails if `built` is gone, which IF EXISTS would not.
Statements mariaDbSwap(const Dialect& dialect, const RenameSwap& swap) {
    constexpr std::string_view probe = "prepare daybook_view from concat('select * from ', v.name)";
    return {
        fmt::format("select 1 from {} limit 0", dialect.render(swap.built)),
        fmt::format(
            "begin not atomic\n  declare working, complaint text character set utf8mb4 default '';\n"
            "  for v in ({0}) do\n    begin\n      declare exit handler for sqlexception begin end;\n      {1};\n"
            "      set working = concat(working, ' ', v.name);\n    end;\n  end for;\n"
            "  rename table if exists {2};\n"
            "  for v in ({0}) do\n    begin\n      declare exit handler for sqlexception\n"
            "        set complaint = left(concat('the view ', v.name, ' would no longer work'), 500);\n"
            "      if instr(working, concat(' ', v.name)) then {1}; end if;\n    end;\n  end for;\n"
            "  if complaint <> '' then\n    rename table {3};\n"
            "    signal sqlstate '45000' set message_text = complaint;\n  end if;\nend",
            viewsToKeep(dialect, swap), probe, renames(dialect, swap.live, swap.old, swap.built),
            renames(dialect, swap.live, swap.built, swap.old))};
}

/// The catalog puts an error in the comment of a view that is broken. SIGNAL cannot be prepared, so the
/// complaint is raised as a mode that does not exist.
Statements mySqlSwap(const Dialect& dialect, const RenameSwap& swap) {
    const auto viewsThat = [&](std::string_view comparison) {
        return fmt::format("({}) as kept\n  where name in (select {} from information_schema.tables\n"
                           "    where table_type = 'VIEW' and table_comment {} 'VIEW')",
                           viewsToKeep(dialect, swap), quotedViewName, comparison);
    };
    const auto rename = [&](const std::string& list) { return dialect.literal("rename table " + list); };
    Statements statements{
        fmt::format("set @daybook_working = (select json_arrayagg(name) from {})", viewsThat("=")),
        fmt::format("set @daybook_replaces = exists(select 1 from information_schema.tables\n"
                    "  where table_schema = {} and table_name = {})",
                    dialect.literal(swap.live.schema), dialect.literal(swap.live.identifier))};
    append(statements,
           executeText(fmt::format("if(@daybook_replaces, {}, {})",
                                   rename(renames(dialect, swap.live, swap.old, swap.built)),
                                   rename(dialect.render(swap.built) + " to " + dialect.render(swap.live)))));
    statements.push_back(fmt::format("set @daybook_broken = (select min(name) from {}\n"
                                     "  and json_contains(@daybook_working, json_quote(name)))",
                                     viewsThat("<>")));
    append(statements, executeText(fmt::format("if(@daybook_broken is null, 'do 0', {})",
                                               rename(renames(dialect, swap.live, swap.built, swap.old)))));
    statements.emplace_back(
        "set sql_mode = ifnull(concat('the view ', @daybook_broken, ' would no longer work'), @@sql_mode)");
    return statements;
}

/// The comment hides EXECUTE from the driver, and not from the server.
Statements executeText(std::string_view expression) {
    return {fmt::format("set @daybook_text = {}", expression), "prepare daybook_text from @daybook_text",
            "/*! execute daybook_text */"};
}

} // namespace daybook

#include "dialect/postgres/postgres_swap.h"

#include "base/text.h"
#include "dialect/postgres/postgres_text.h"

#include <fmt/format.h>

namespace daybook {
namespace {

// PostgreSQL binds a view to a table itself and not to its name, so the views above `live` are written down,
// dropped and made again. Nothing is dropped with CASCADE: whatever else depends on it fails the swap.
// Two tables may have a view in common, so such swaps take turns, and `live` may be made anew during the
// wait.
constexpr std::string_view swapDeclarations = R"(declare
  live regclass := to_regclass({live});
  built regclass := {built};
  expendable oid[] := array(select to_regclass(n) from unnest({expendable}::text[]) n where to_regclass(n) is not null);
  nouns jsonb := '{{"r": "table", "p": "table", "f": "foreign table", "v": "view", "m": "materialized view"}}';
  saved jsonb; item jsonb; step text;
begin
  if exists (select from pg_depend where refobjid = live and classid = 'pg_rewrite'::regclass) then
    perform pg_advisory_xact_lock(hashtextextended('daybook views', 0));
    live := (select l.oid from pg_class l join pg_class b using (relnamespace) where b.oid = built and l.relname = {name});
  end if;
)";

// A view that keeps its columns is changed in place, which disturbs nothing.
constexpr std::string_view swapViewInPlace =
    R"(  if (select count(*) = 2 from pg_class where oid in (live, built) and relkind = 'v') then
    begin
      execute format('create or replace view %s as %s', live, pg_get_viewdef(built));
      execute format('drop view %s', built);
      return;
    exception when invalid_table_definition then null;
    end;
  end if;
)";

constexpr std::string_view swapSaveReaders = R"(  with recursive readers(oid, depth) as (
    select live::oid, 0
    union
    select r.ev_class, depth + 1 from readers
    join pg_depend d on d.refobjid = readers.oid and d.refclassid = 'pg_class'::regclass and d.classid = 'pg_rewrite'::regclass
    join pg_rewrite r on r.oid = d.objid and r.ev_class <> readers.oid and r.ev_type = '1'
    where depth < 100)
  select coalesce(jsonb_agg(jsonb_build_object('name', name, 'noun', noun, 'depth', depth, 'expendable', c.oid = any(expendable),
    'ours', pg_has_role(relowner, 'usage') and has_schema_privilege(relnamespace, 'create'),
    'create', case when depth > 0 then format('create %s %s %s as %s %s', noun, name, 'with (' || array_to_string(reloptions, ', ') || ')',
      rtrim(pg_get_viewdef(c.oid), ';'), case when not relispopulated then 'with no data' end) end,
    'restore', array(
      select format('alter %s %s owner to %s', noun, name, relowner::regrole) where depth > 0
      union all select format('alter table %s enable row level security', name) where relrowsecurity
      union all select format('comment on %s %s is %L', noun, name || coalesce('.' || quote_ident(attname), ''), description)
        from (select case objsubid when 0 then noun else 'column' end as noun, * from pg_description) d
        left join pg_attribute on attrelid = objoid and attnum = objsubid
        where depth > 0 and objoid = c.oid and classoid = 'pg_class'::regclass
      union all select pg_get_indexdef(indexrelid) from pg_index where depth > 0 and indrelid = c.oid
      union all select pg_get_triggerdef(oid) from pg_trigger where depth > 0 and tgrelid = c.oid
      union all select pg_get_ruledef(oid) from pg_rewrite where depth > 0 and ev_class = c.oid and ev_type <> '1'
      union all select format('grant %s %s on %s to %s %s', privilege_type, '(' || quote_ident(attname) || ')', name,
          case grantee when 0 then 'public' else grantee::regrole::text end, case when is_grantable then 'with grant option' end)
        from (select null::name as attname, relacl as acl union all select attname, attacl from pg_attribute where attrelid = c.oid and not attisdropped
          and (depth > 0 or attname in (select attname from pg_attribute where attrelid = built))) acls, aclexplode(acl)
        where grantee <> relowner)
    ) order by depth), '[]') into saved
  from (select oid, max(depth) as depth from readers group by oid) found join pg_class c using (oid),
    format('%s.%I', relnamespace::regnamespace, relname) name, jsonb_extract_path_text(nouns, relkind::text) noun;
)";

// Another role's view cannot be made again, so the table under it stays and takes the new rows and columns.
constexpr std::string_view swapRefill =
    R"(  select i->>'name' into step from jsonb_array_elements(saved) i where (i->'depth')::int > 0 and not (i->'ours')::bool;
  if found then
    if exists (select from pg_class where oid in (live, built) and relkind not in ('r', 'p')) then
      raise 'cannot replace % under the view %, which belongs to another role', live, step;
    end if;
    execute format('truncate %s', live);
    for step in
      select case when n.attname is null then format('drop column %I', o.attname)
        when o.attname is null then format('add column %I %s', n.attname, n.type)
        else format('alter column %I type %s using null', n.attname, n.type) end
      from (select attname, format_type(atttypid, atttypmod) as type from pg_attribute where attrelid = live and attnum > 0 and not attisdropped) o
      full join (select attname, attnum, format_type(atttypid, atttypmod) as type from pg_attribute where attrelid = built and attnum > 0 and not attisdropped) n using (attname)
      where o.type is distinct from n.type order by n.attnum
    loop execute format('alter table %s %s', live, step); end loop;
    select string_agg(quote_ident(attname), ', ') into step from pg_attribute where attrelid = built and attnum > 0 and not attisdropped;
    execute format('insert into %s (%s) select %2$s from %s; drop table %3$s', live, step, built);
    return;
  end if;
)";

// A view that is made again must not gain the default privileges that its owner had revoked.
constexpr std::string_view swapAndRestore =
    R"(  for step in select format('alter table %s drop constraint %I', conrelid::regclass, conname) from pg_constraint
    where confrelid = live and conrelid = any(expendable) and conparentid = 0
  loop execute step; end loop;
  for item in select i from jsonb_array_elements(saved) i order by (i->'depth')::int desc loop
    execute format('drop %s %s', item->>'noun', item->>'name');
  end loop;
  execute format('alter table %s rename to %I', built, {name});
  for item in select jsonb_array_elements(saved) loop
    begin
      if item->>'create' is not null then
        execute item->>'create';
        for step in select distinct case grantee when 0 then 'public' else grantee::regrole::text end
          from pg_class, aclexplode(relacl) where oid = (item->>'name')::regclass and grantee <> relowner
        loop execute format('revoke all on %s from %s', item->>'name', step); end loop;
      end if;
      for step in select jsonb_array_elements_text(item->'restore') loop execute step; end loop;
    exception when syntax_error_or_access_rule_violation then
      if not (item->'expendable')::bool or (item->'depth')::int = 0 then
        raise 'the % % would no longer work: %', item->>'noun', item->>'name', sqlerrm;
      end if;
    end;
  end loop;
end)";

} // namespace

std::string postgresSwap(const Dialect& dialect, const Relation& live, const Relation& built,
                         std::span<const Relation> expendable) {
    const auto name = [&](const Relation& relation) { return regclassText(dialect, relation); };
    const std::string newName = dialect.literal(dialect.catalogName(live));
    const std::string declarations =
        fmt::format(swapDeclarations, fmt::arg("live", name(live)), fmt::arg("name", newName),
                    fmt::arg("built", name(built)),
                    fmt::arg("expendable", "array[" + joinMapped(expendable, ", ", name) + "]"));
    return doBlock(fmt::format("{}{}{}{}{}", declarations, swapViewInPlace, swapSaveReaders, swapRefill,
                               fmt::format(swapAndRestore, fmt::arg("name", newName))));
}

} // namespace daybook

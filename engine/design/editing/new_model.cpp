#include "design/editing/new_model.h"

#include "base/text.h"
#include "design/aids/columns.h"
#include "design/editing/config_edit.h"
#include "design/editing/node_settings.h"
#include "design/editing/rename.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace daybook::design {
namespace {

std::string jinjaString(const std::string& text) {
    return jinjaLiteral(Yaml::ofText(text));
}

bool namesOtherTable(const Dialect& dialect, const NewModel& model, const std::string& name) {
    const auto same = [&, schema = dialect.home().schema](const Relation& table) {
        return equalsIgnoringCase(table.schema, schema) && equalsIgnoringCase(table.identifier, name);
    };
    return same(model.table) || std::ranges::any_of(model.otherTables, same);
}

class Scaffolder {
public:
    Scaffolder(const Manifest& manifest, const NewModel& model)
        : m_manifest(manifest), m_dialect(*manifest.dialect), m_model(model),
          m_folder(manifest.packages.front().paths.models.empty()
                       ? "models"
                       : manifest.packages.front().paths.models.front()),
          m_time(columnSql(m_dialect, model.timeColumn)) {}

    Result<std::vector<FileChange>> build() {
        std::string staging = existingStaging();
        if (staging.empty()) {
            TRY_ASSIGN(const std::string source, declareSource());
            staging = freeName("stg_" + asName(m_model.table.identifier));
            addModel("staging", staging, "{{ config(materialized='view') }}\n\n" + select(source),
                     fmt::format("    config:\n      event_time: {}\n", yamlLiteral(Yaml::ofText(m_time))));
        }
        addModel("marts", m_model.name,
                 configCall() + select("ref(" + jinjaString(staging) + ")") + incrementalFilter(), {});
        return std::move(m_changes);
    }

private:
    std::optional<NodeIndex> existingSource() const {
        for (NodeIndex index = 0; index < m_manifest.nodes.size(); ++index)
            if (const Node& node = m_manifest.node(index);
                node.kind == NodeKind::Source &&
                equalsIgnoringCase(node.relation.schema, m_model.table.schema) &&
                m_dialect.catalogName(node.relation) == m_model.table.identifier)
                return index;
        return std::nullopt;
    }

    /// Only one that this would have written, as another may have renamed the columns.
    std::string existingStaging() const {
        if (const auto source = existingSource())
            for (const NodeIndex child : m_manifest.children[*source])
                if (const Node& node = m_manifest.node(child);
                    node.kind == NodeKind::Model && node.config.eventTime == m_time &&
                    node.source->text.ends_with(select(sourceCall(propertiesPath(m_manifest.node(*source))))))
                    return node.name;
        return {};
    }

    static std::string sourceCall(const YamlPath& path) {
        return fmt::format("source({}, {})", jinjaString(path[1].name), jinjaString(path[3].name));
    }

    Result<std::string> declareSource() {
        if (const auto source = existingSource())
            return sourceCall(propertiesPath(m_manifest.node(*source)));
        std::string file = m_folder + "/staging/sources.yml";
        std::string name = asName(m_model.table.schema);
        bool declared = false;
        std::set<std::string> taken;
        for (const auto& node : m_manifest.nodes) {
            if (node->kind != NodeKind::Source)
                continue;
            taken.insert(propertiesPath(*node)[1].name);
            if (node->package == m_manifest.projectName && node->relation.schema == m_model.table.schema &&
                node->relation.database == m_model.table.database) {
                std::tie(file, name) = std::tuple(node->file, propertiesPath(*node)[1].name);
                declared = true;
            }
        }
        while (!declared && taken.contains(name))
            name += "_source";
        const YamlPath source{{"sources"}, itemNamed(name)};
        const YamlPath table = source + YamlPath{{"tables"}, itemNamed(m_model.table.identifier)};
        const auto declare = [&](std::string text) -> Result<std::string> {
            if (text.empty())
                text = propertiesHeader;
            if (!declared) {
                TRY_ASSIGN(text, setYamlValue(text, file, source + YamlPath{{"schema"}},
                                              Yaml::ofText(m_model.table.schema)));
            }
            if (m_dialect.flavour() == sql::Flavour::Snowflake &&
                m_model.table.identifier != toUpper(m_model.table.identifier)) {
                TRY_ASSIGN(text, setYamlValue(text, file, table + YamlPath{{"quoting"}, {"identifier"}},
                                              Yaml::ofBool(true)));
            }
            return setYamlValue(text, file, table + YamlPath{{"config"}, {"event_time"}},
                                Yaml::ofText(m_time));
        };
        TRY_ASSIGN(FileChange change, changeFile(m_manifest.options, file, declare));
        m_changes.push_back(std::move(change));
        return sourceCall(table);
    }

    std::string freeName(const std::string& wanted) const {
        const auto taken = [&](const std::string& name) {
            return name == m_model.name || namesOtherTable(m_dialect, m_model, name) ||
                   std::ranges::any_of(m_manifest.nodes,
                                       [&](const auto& node) { return node->name == name; });
        };
        std::string name = wanted;
        for (int number = 2; taken(name); ++number)
            name = fmt::format("{}_{}", wanted, number);
        return name;
    }

    std::string select(const std::string& input) const {
        const auto line = [&](const Column& column) { return "    " + columnSql(m_dialect, column.name); };
        return fmt::format("select\n{}\nfrom {{{{ {} }}}}\n", joinMapped(m_model.columns, ",\n", line),
                           input);
    }

    std::string partitionBy() const {
        const TimeKind kind = std::ranges::find(m_model.columns, m_model.timeColumn, &Column::name)->timeKind;
        const char* type = kind == TimeKind::Date        ? "date"
                           : kind == TimeKind::WallClock ? "datetime"
                                                         : "timestamp";
        return fmt::format("partition_by={{'field': {}, 'data_type': '{}', 'granularity': '{}'}}",
                           jinjaString(m_time), type, grainName(m_model.grain));
    }

    std::string configCall() const {
        if (m_model.strategy == "table")
            return fmt::format("{{{{ config(materialized='table', event_time={}) }}}}\n\n",
                               jinjaString(m_time));
        std::vector<std::string> arguments{"materialized='incremental'",
                                           "incremental_strategy=" + jinjaString(m_model.strategy),
                                           "event_time=" + jinjaString(m_time)};
        if (m_model.strategy == "microbatch")
            arguments.insert(arguments.end(),
                             {"begin=" + jinjaString(m_model.begin),
                              fmt::format("batch_size='{}'", grainName(m_model.grain)), "lookback=1"});
        if (!m_model.key.empty() && m_model.strategy != "insert_overwrite")
            arguments.push_back("unique_key=" + jinjaString(columnSql(m_dialect, m_model.key)));
        if (m_dialect.flavour() == sql::Flavour::BigQuery)
            arguments.push_back(partitionBy());
        return "{{ config(\n    " + join(arguments, ",\n    ") + "\n) }}\n\n";
    }

    std::string incrementalFilter() const {
        std::string condition;
        if (m_model.strategy == "merge")
            condition =
                fmt::format("{0} >= (select coalesce(max({0}), '1900-01-01') from {{{{ this }}}})", m_time);
        else if (m_model.strategy == "insert_overwrite")
            condition = fmt::format("{} >= coalesce(timestamp_trunc(_dbt_max_partition, {}), '1900-01-01')",
                                    m_time, grainName(m_model.grain));
        return condition.empty() ? "" : "{% if is_incremental() %}\nwhere " + condition + "\n{% endif %}\n";
    }

    void addModel(std::string_view folder, const std::string& name, std::string sql,
                  const std::string& config) {
        std::string yaml = fmt::format("{}models:\n  - name: {}\n{}    columns:\n", propertiesHeader,
                                       yamlLiteral(Yaml::ofText(name)), config);
        for (const Column& column : m_model.columns)
            yaml += "      - name: " + yamlLiteral(Yaml::ofText(column.name)) + "\n";
        const std::string stem = fmt::format("{}/{}/{}", m_folder, folder, name);
        m_changes.push_back({stem + ".yml", {}, std::move(yaml)});
        m_changes.push_back({stem + ".sql", {}, std::move(sql)});
    }

    const Manifest& m_manifest;
    const Dialect& m_dialect;
    const NewModel& m_model;
    std::string m_folder;
    std::string m_time;
    std::vector<FileChange> m_changes;
};

} // namespace

std::string asName(const std::string& text) {
    static const QRegularExpression other("\\W+", QRegularExpression::UseUnicodePropertiesOption);
    return QString::fromStdString(text).toLower().replace(other, "_").toStdString();
}

Result<std::vector<Relation>> listTables(const Workspace& workspace, std::stop_token stop) {
    const Dialect& dialect = workspace.dialect();
    std::set<std::pair<std::string, std::string>> built;
    for (const auto& node : workspace.manifest->nodes)
        if (node->kind != NodeKind::Source)
            built.emplace(toLower(node->relation.schema), dialect.catalogName(node->relation));
    TRY_ASSIGN(const auto connection, workspace.connect(Access::Read, stop));
    TRY_ASSIGN(const auto schemas, dialect.listSchemas(*connection, stop));
    std::vector<Relation> tables;
    for (const std::string& schema : schemas) {
        Relation relation{dialect.home().database, schema, {}, {.database = dialect.home().quoting.database}};
        TRY_ASSIGN(const auto listing, dialect.listSchema(*connection, relation, stop));
        for (const auto& [name, kind] : listing.value_or(Dialect::SchemaListing{})) {
            relation.identifier = name;
            // On SQLite another schema's table is also one of main, named `schema.table`.
            const std::size_t dot = name.find('.');
            const bool listedElsewhere = dialect.flavour() == sql::Flavour::Sqlite && schema == "main" &&
                                         dot != std::string::npos &&
                                         std::ranges::count(schemas, name.substr(0, dot)) > 0;
            if (!listedElsewhere && !built.contains({toLower(schema), name}))
                tables.push_back(relation);
        }
    }
    return tables;
}

Result<std::vector<Column>> tableColumns(const Workspace& workspace, const Relation& table,
                                         std::stop_token stop) {
    TRY_ASSIGN(const auto connection, workspace.connect(Access::Read, stop));
    return workspace.dialect().columns(*connection, table, stop);
}

Result<std::optional<std::string>> earliestDate(const Workspace& workspace, const Relation& table,
                                                const Column& time, std::stop_token stop) {
    const Dialect& dialect = workspace.dialect();
    if (dialect.capabilities().scansCostMoney)
        return std::nullopt;
    const Timeline days;
    TRY_ASSIGN(const auto connection, workspace.connect(Access::Read, stop));
    TRY_ASSIGN(const QueryResult found,
               query(*connection,
                     fmt::format("select {} from (select min({}) as earliest from {}) as bounds",
                                 dialect.batchKey({"earliest", time.timeKind}, days),
                                 dialect.quote(time.name), dialect.render(table)),
                     stop));
    const auto batch = days.batchOfKey(found.rows.at(0).at(0).value_or(""));
    return batch ? std::optional(days.id(*batch)) : std::nullopt;
}

std::vector<std::string> strategiesFor(const Dialect& dialect) {
    if (dialect.flavour() == sql::Flavour::BigQuery)
        return {"microbatch", "insert_overwrite", "merge", "table"};
    return {"microbatch", "merge", "table"};
}

Result<std::vector<FileChange>> scaffoldModel(const Manifest& manifest, const NewModel& model) {
    if (std::ranges::count(model.columns, model.timeColumn, &Column::name) == 0)
        return fail("choose the column that dates a row");
    TRY(checkModelName(manifest, model.name));
    if (namesOtherTable(*manifest.dialect, model, model.name))
        return fail(fmt::format("the model would replace the table {}, which this project does not build",
                                model.name),
                    "Give it another name.");
    if (model.strategy == "microbatch" && !parseTime(model.begin))
        return fail("begin takes a date such as 2024-10-01");
    if (model.strategy == "merge" && model.key.empty())
        return fail("the merge strategy needs a key");
    const auto names = joinMapped(model.columns, " ", [](const Column& column) { return column.name; });
    if (jinja::hasJinja(names + " " + model.table.schema + " " + model.table.identifier))
        return fail("a name in this table would be read as Jinja", "Write its model by hand.");
    return Scaffolder(manifest, model).build();
}

} // namespace daybook::design

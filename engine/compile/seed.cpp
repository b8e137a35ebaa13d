#include "compile/seed.h"

#include "base/files.h"
#include "base/text.h"
#include "compile/parse/setting_reader.h"
#include "compile/seed_cells.h"
#include "compile/setup.h"
#include "project/csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

namespace daybook {
namespace {

constexpr std::int64_t maxSeedBytes = 256 << 20;
constexpr std::size_t maxSeedColumns = 10'000;
/// Within BigQuery's 1 MB of SQL and Snowflake's 16,384 rows in one VALUES.
constexpr std::size_t seedPieceBytes = 512 << 10;
constexpr std::int64_t seedPieceRows = 10'000;

using Cells = std::span<const std::string>;

bool isBlankCell(const std::string& cell) {
    return trim(cell).empty();
}

/// Less the empty cells that a spreadsheet leaves at the end of a row.
Cells withoutBlankEnd(Cells cells) {
    while (!cells.empty() && isBlankCell(cells.back()))
        cells = cells.first(cells.size() - 1);
    return cells;
}

class SeedReader {
public:
    SeedReader(const Setup& setup, const Node& node, std::string text)
        : m_setup(setup), m_node(node), m_text(std::move(text)) {}

    Result<Seed> read() {
        SettingReader reader(m_node);
        const std::string delimiter = reader.text("delimiter");
        if (delimiter.size() > 1)
            reader.wrong("delimiter", "one character", "For a tab, write \"\\t\" in double quotes.");
        m_delimiter = delimiter.empty() ? ',' : delimiter[0];
        m_quotesColumns =
            reader.boolean("quote_columns").value_or(m_setup.flavour != sql::Flavour::Snowflake);
        if (reader.error)
            return fail(*reader.error);

        TRY(eachRow([&](Cells cells, int) {
            for (std::size_t i = 0; i < cells.size(); ++i)
                m_guesses[i].see(cells[i]);
        }));
        if (m_seed.columns.empty())
            return fail({.message = "the seed is empty",
                         .file = m_node.file,
                         .hint = "Its first line must name its columns."});
        chooseTypes();
        TRY(eachRow([&](Cells cells, int line) {
            if (cells.empty() && !m_seed.warning)
                m_seed.warning = rowOfNullsWarning(line);
            addRow(cells);
        }));
        return std::move(m_seed);
    }

private:
    Result<> refuse(int line, std::string message, std::string hint) const {
        return fail({std::move(message), m_node.file, {line, 1}, std::move(hint)});
    }

    std::string rowOfNullsWarning(int line) const {
        return fmt::format(
            "{}:{}: this row has only separators. As the row above leaves its first cell empty too, it is loaded as a row of nulls, and so is any later one like it. Delete the line, or write null in a cell.",
            m_node.file, line);
    }

    /// A row of only separators is a spreadsheet's blank row, and no row. But where it goes on from a row
    /// whose first cell is empty too, and data follows at once, it is a row of nulls as in dbt, and is taken
    /// with no cells.
    template <class Take>
    Result<> eachRow(Take take) {
        bool hasHeader = false;
        bool followsKeylessRow = false;
        int rowOfNulls = 0;
        auto done = readCsv(m_text, m_delimiter, m_node.file, [&](Cells given, int line) -> Result<> {
            const Cells cells = withoutBlankEnd(given);
            if (cells.empty()) {
                rowOfNulls = std::exchange(followsKeylessRow, false) && given.size() > 1 ? line : 0;
                return {};
            }
            if (!std::exchange(hasHeader, true))
                return m_seed.columns.empty() ? readHeader(cells, line) : Result<>();
            if (cells.size() > m_seed.columns.size())
                return refuse(
                    line,
                    fmt::format("this row has {} cells, and the header only {}", cells.size(),
                                m_seed.columns.size()),
                    fmt::format(
                        "Remove any title above the columns' names, and put double quotes round a cell that holds '{}'.",
                        m_delimiter));
            if (rowOfNulls > 0)
                take(Cells(), std::exchange(rowOfNulls, 0));
            take(cells, line);
            followsKeylessRow = isBlankCell(cells.front());
            return {};
        });
        // Quoted names with another separator between them look like a stray quote.
        if (!done && !hasHeader)
            TRY(checkSeparator(split(std::string_view(m_text).substr(0, 4096), "\n").front(), 1));
        return done;
    }

    Result<> checkSeparator(std::string_view header, int line) const {
        const std::size_t other = header.find_first_of(replaceAll(",;\t|", std::string(1, m_delimiter), ""));
        if (other == std::string_view::npos || m_node.settings.find("delimiter") != nullptr)
            return {};
        const std::string shown = header[other] == '\t' ? "\\t" : std::string(1, header[other]);
        return refuse(line, fmt::format("the seed's separator seems to be \"{}\", not a comma", shown),
                      fmt::format("Set `delimiter: \"{}\"` in its config, or save it with commas.", shown));
    }

    Result<> readHeader(Cells names, int line) {
        if (names.size() == 1)
            TRY(checkSeparator(names[0], line));
        if (names.size() > maxSeedColumns)
            return refuse(line, "the seed is over the limit of " + counted(maxSeedColumns, "column"), {});
        std::set<std::string> seen;
        for (const std::string& written : names) {
            const std::string name(trim(written));
            if (name.empty())
                return refuse(line, fmt::format("column {} has no name", seen.size() + 1),
                              "Name it in the first line.");
            if (!seen.insert(name).second)
                return refuse(line, fmt::format("two columns are named '{}'", name), "Rename one of them.");
            m_seed.columns.push_back({m_quotesColumns ? m_setup.dialect->quote(name) : name, name});
        }
        m_guesses.resize(names.size());
        return {};
    }

    void chooseTypes() {
        for (std::size_t i = 0; i < m_guesses.size(); ++i) {
            SeedColumn& column = m_seed.columns[i];
            const Yaml& declared = m_node.settings["column_types"][column.name];
            column.type =
                declared.isScalar() ? declared.text : m_setup.dialect->seedType(m_guesses[i].type());
            // The warehouse reads a declared column's text, but not every warehouse reads 'true'.
            const bool isTruth =
                m_guesses[i].type() == SeedType::Boolean && toLower(column.type).starts_with("bool");
            m_row.push_back({.type = declared.isScalar() && !isTruth ? SeedType::Text : m_guesses[i].type(),
                             .declaredType = declared.isScalar() ? declared.text : ""});
        }
    }

    void addRow(Cells cells) {
        if (m_seed.values.empty() || m_seed.values.back().size() >= seedPieceBytes ||
            m_seed.rows % seedPieceRows == 0)
            m_seed.values.emplace_back();
        for (std::size_t i = 0; i < m_row.size(); ++i)
            m_row[i].value = i >= cells.size() || isNullCell(cells[i])
                                 ? std::nullopt
                                 : std::optional(cellValue(cells[i], m_row[i].type));
        m_setup.dialect->addSeedRow(m_seed.values.back(), m_row);
        ++m_seed.rows;
    }

    const Setup& m_setup;
    const Node& m_node;
    std::string m_text;
    char m_delimiter = ',';
    bool m_quotesColumns = true;
    std::vector<SeedTypeGuess> m_guesses;
    std::vector<SeedCell> m_row;
    Seed m_seed;
};

} // namespace

Result<Seed> readSeed(const Manifest& manifest, NodeIndex index) {
    const Node& node = manifest.node(index);
    if (node.error)
        return fail(*node.error);
    TRY_ASSIGN(std::string text, ProjectFolder{manifest.options.projectDir, manifest.options.buffers}.read(
                                     node.file, maxSeedBytes));
    // A line break inside a cell is the same whichever system saved the file.
    return SeedReader(*manifest.setup, node, withUnixLineEnds(std::move(text))).read();
}

} // namespace daybook

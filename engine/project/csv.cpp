#include "project/csv.h"
#include "base/text.h"

#include <QScopeGuard>
#include <csv.h>

namespace daybook {
namespace {

/// Above the 16,384 columns of a spreadsheet, which may pad each row out to them.
constexpr std::size_t maxCsvCells = 100'000;

struct CsvRows {
    const CsvRowHandler& onRow;
    const std::string& file;
    std::vector<std::string> cells; ///< Kept between rows for their capacity.
    std::size_t count = 0;
    int line = 1;
    int rowLine = 1;
    Result<> status;
};

void takeCsvCell(void* bytes, std::size_t size, void* data) {
    auto& rows = *static_cast<CsvRows*>(data);
    if (rows.count == maxCsvCells) {
        if (rows.status)
            rows.status = fail({"this row is over the limit of " + counted(maxCsvCells, "cell"),
                                rows.file,
                                {rows.rowLine, 1}});
        return;
    }
    if (rows.count == rows.cells.size())
        rows.cells.emplace_back();
    rows.cells[rows.count++].assign(std::string_view(static_cast<const char*>(bytes), size));
}

void takeCsvRow(int, void* data) {
    auto& rows = *static_cast<CsvRows*>(data);
    if (rows.count > 0 && rows.status)
        rows.status = rows.onRow(std::span(rows.cells).first(rows.count), rows.rowLine);
    rows.count = 0;
    rows.rowLine = rows.line + 1;
}

constexpr unsigned char strictCsv = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL;

/// False where a quoted cell goes on after its closing quote, which is how a forgotten quote shows.
bool feedCsv(csv_parser& parser, std::string_view bytes, CsvRows& rows) {
    while (true) {
        bytes.remove_prefix(csv_parse(&parser, bytes.data(), bytes.size(), takeCsvCell, takeCsvRow, &rows));
        if (bytes.empty() || parser.quoted)
            return bytes.empty();
        // A quote inside an unquoted cell, as in `5" nail`, is text.
        csv_set_opts(&parser, 0);
        csv_parse(&parser, bytes.data(), 1, takeCsvCell, takeCsvRow, &rows);
        csv_set_opts(&parser, strictCsv);
        bytes.remove_prefix(1);
    }
}

} // namespace

Result<> readCsv(std::string_view text, char delimiter, const std::string& file, const CsvRowHandler& onRow) {
    csv_parser parser{};
    csv_init(&parser, strictCsv);
    const auto release = qScopeGuard([&] { csv_free(&parser); });
    csv_set_delim(&parser, static_cast<unsigned char>(delimiter));
    csv_set_space_func(&parser, [](unsigned char) { return 0; });
    csv_set_blk_size(&parser, 1 << 20);

    CsvRows rows{onRow, file};
    bool closed = true;
    for (; closed && rows.status && !text.empty(); ++rows.line) {
        const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
        closed = feedCsv(parser, text.substr(0, length), rows);
        text.remove_prefix(length);
    }
    if (rows.status && (!closed || csv_fini(&parser, takeCsvCell, takeCsvRow, &rows) != 0))
        return fail({"a quote in this row is not closed at the end of its cell",
                     file,
                     {rows.rowLine, 1},
                     "Close the quote, and write a quote inside a quoted cell twice."});
    return rows.status;
}

} // namespace daybook

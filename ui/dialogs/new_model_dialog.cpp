#include "ui/dialogs/new_model_dialog.h"

#include "base/text.h"
#include "design/aids/columns.h"
#include "design/aids/search.h"
#include "design/editing/project_files.h"
#include "ui/bridge/strings.h"
#include "ui/theme/empty_state.h"

#include <algorithm>

namespace daybook {

NewModelDialog::NewModelDialog(QWidget* parent, Workspace workspace)
    : FormDialog(parent, tr("New model from a table"),
                 tr("Daybook writes the source, a staging view and the model, as plain dbt files."),
                 tr("Create model"), 780),
      m_workspace(std::move(workspace)), m_filter(makeSearchField(tr("Find a table"))),
      m_tables(new ItemList), m_pages(new QStackedWidget), m_message(new EmptyState), m_form(makeForm()),
      m_name(new QLineEdit), m_time(makeComboBox()), m_strategy(makeComboBox()), m_grain(makeComboBox()),
      m_begin(new QLineEdit), m_key(makeComboBox()), m_files(makeLabel({}, theme::Font::SmallCode)),
      m_buildStaging(new QCheckBox(tr("Build the staging view now"))) {
    auto* row = new QHBoxLayout;
    row->setSpacing(20);
    row->addWidget(makeTablePicker());
    m_pages->addWidget(m_message);
    m_pages->addWidget(makeChoices());
    row->addWidget(m_pages, 1);
    body()->addLayout(row);
    m_buildStaging->setChecked(true);
    extras()->addWidget(m_buildStaging);
    m_filter->setFocus();
    connect(this, &FormDialog::submitted, this, [this] {
        finishWith([dir = m_workspace.manifest->options.projectDir, changes = m_changes] {
            return design::writeChanges(dir, changes);
        });
    });
    listTables();
}

QWidget* NewModelDialog::makeTablePicker() {
    auto* picker = new QWidget;
    picker->setFixedSize(280, 348);
    QVBoxLayout* column = flushColumn(picker);
    column->setSpacing(theme::gap);
    m_filter->setObjectName("filter");
    m_tables->setObjectName("tables");
    m_tables->setAccessibleName(tr("Tables"));
    m_tables->followKeysOf(m_filter);
    setRole(m_tables, "card");
    column->addWidget(m_filter);
    column->addWidget(m_tables);
    connect(m_filter, &QLineEdit::textChanged, this, &NewModelDialog::filterTables);
    connect(m_tables, &ItemList::picked, this, &NewModelDialog::chooseTable);
    return picker;
}

QWidget* NewModelDialog::makeChoices() {
    for (const std::string& strategy : design::strategiesFor(m_workspace.dialect()))
        m_strategy->addItem(toQt(strategy));
    for (const Grain grain : {Grain::Hour, Grain::Day, Grain::Month, Grain::Year})
        m_grain->addItem(toQt(grainName(grain)));
    m_grain->setCurrentText("day");
    addField(m_form, tr("Name"), "name", m_name);
    addField(m_form, tr("Time column"), "time", m_time);
    addField(m_form, tr("Strategy"), "strategy", m_strategy);
    addField(m_form, tr("Batch size"), "grain", m_grain);
    addField(m_form, tr("Begin"), "begin", m_begin);
    addField(m_form, tr("Unique key"), "key", m_key);
    setRole(m_files, "muted");
    m_files->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* page = new QWidget;
    QVBoxLayout* column = flushColumn(page);
    column->addLayout(m_form);
    column->addSpacing(theme::margin + 4);
    column->addWidget(makeLabel(tr("Files"), theme::Font::Section));
    column->addSpacing(4);
    column->addWidget(m_files);
    column->addStretch();
    for (QLineEdit* line : {m_name, m_begin})
        connect(line, &QLineEdit::textChanged, this, &NewModelDialog::refresh);
    for (QComboBox* box : {m_time, m_strategy, m_grain, m_key})
        connect(box, &QComboBox::activated, this, &NewModelDialog::refresh);
    connect(m_time, &QComboBox::activated, this, &NewModelDialog::findBegin);
    return page;
}

void NewModelDialog::showMessage(const QString& icon, const QString& title, const QString& body,
                                 Remedy remedy) {
    m_scaffolder.cancel();
    m_message->present(icon, title, body, std::move(remedy),
                       icon == "error" ? theme::Tone::Danger : theme::Tone::Neutral);
    m_pages->setCurrentWidget(m_message);
    primary()->setEnabled(false);
    notice()->hide();
}

void NewModelDialog::listTables() {
    showMessage("clock", tr("Asking the warehouse…"));
    m_asker.start(
        [workspace = m_workspace](std::stop_token stop) { return design::listTables(workspace, stop); },
        [this](Result<std::vector<Relation>> tables) {
            if (!tables)
                return showMessage("error", tr("The tables cannot be listed"), explain(tables.error()),
                                   {tr("Try again"), [this] { listTables(); }});
            m_model.otherTables = std::move(*tables);
            filterTables();
            if (m_model.otherTables.empty())
                showMessage("table", tr("This warehouse has no tables to read"),
                            tr("Load one, or choose another target."));
            else
                showMessage("table", tr("Choose a table"), tr("One with a date or a time on each row."));
        });
}

void NewModelDialog::filterTables() {
    const std::string typed = m_filter->text().trimmed().toStdString();
    m_shown.clear();
    std::vector<ListItem> items;
    for (const Relation& table : m_model.otherTables) {
        if (design::matchOf(typed, table.schema + "." + table.identifier) > design::Match::Inside)
            continue;
        m_shown.push_back(table);
        items.push_back({"table", toQt(table.identifier), {}, toQt(table.schema)});
    }
    m_tables->setItems(std::move(items));
    if (!typed.empty())
        m_tables->setCurrentRow(0);
}

void NewModelDialog::chooseTable(int row) {
    m_model.table = m_shown[row];
    showMessage("clock", tr("Reading its columns…"));
    m_asker.start([workspace = m_workspace, table = m_model.table](
                      std::stop_token stop) { return design::tableColumns(workspace, table, stop); },
                  [this](Result<std::vector<Column>> columns) {
                      columns
                          ? takeColumns(std::move(*columns))
                          : showMessage("error", tr("Its columns cannot be read"), explain(columns.error()));
                  });
}

void NewModelDialog::takeColumns(std::vector<Column> columns) {
    m_model.columns = std::move(columns);
    m_time->clear();
    m_key->clear();
    m_key->addItem(tr("none"), QString());
    std::vector<Column> times = design::timeColumns(m_model.columns);
    for (const Column& column : m_model.columns) {
        m_key->addItem(toQt(column.name), toQt(column.name));
        if (column.timeKind == TimeKind::Unknown &&
            std::ranges::count(times, column.name, &Column::name) == 0)
            times.push_back(column);
    }
    for (const Column& column : times)
        m_time->addItem(toQt(column.name));
    if (times.empty())
        return showMessage("table", tr("This table has no date or time"), tr("Choose one that has."));
    m_key->setCurrentIndex(std::max(0, m_key->findText("id", Qt::MatchFixedString)));
    m_pages->setCurrentIndex(1);
    m_name->setText("fct_" + toQt(design::asName(m_model.table.identifier)));
    m_name->setFocus();
    m_name->selectAll();
    findBegin();
    refresh();
}

void NewModelDialog::findBegin() {
    if (m_begin->isModified())
        return;
    const Timeline days;
    m_begin->setText(toQt(days.id(days.batchAt(m_workspace.now()) - 30)));
    const Column time =
        *std::ranges::find(m_model.columns, m_time->currentText().toStdString(), &Column::name);
    m_asker.start([workspace = m_workspace, table = m_model.table,
                   time](std::stop_token stop) { return design::earliestDate(workspace, table, time, stop); },
                  [this](const Result<std::optional<std::string>>& earliest) {
                      if (earliest && *earliest && !m_begin->isModified())
                          m_begin->setText(toQt(**earliest));
                  });
}

void NewModelDialog::refresh() {
    m_model.name = m_name->text().trimmed().toStdString();
    m_model.timeColumn = m_time->currentText().toStdString();
    m_model.strategy = m_strategy->currentText().toStdString();
    m_model.grain = *parseGrain(m_grain->currentText().toStdString());
    m_model.begin = m_begin->text().trimmed().toStdString();
    m_model.key = m_key->currentData().toString().toStdString();
    const bool microbatch = m_model.strategy == "microbatch";
    m_grain->setEnabled(microbatch || m_model.strategy == "insert_overwrite");
    m_begin->setEnabled(microbatch);
    m_key->setEnabled(microbatch || m_model.strategy == "merge");
    primary()->setEnabled(false);
    m_scaffolder.start(
        [manifest = m_workspace.manifest, model = m_model](std::stop_token) {
            return design::scaffoldModel(*manifest, model);
        },
        [this, microbatch](Result<std::vector<design::FileChange>> changes) {
            if (!changes)
                return showError(changes.error());
            m_changes = std::move(*changes);
            m_files->setText(toQt(
                joinMapped(m_changes, "\n", [](const design::FileChange& change) { return change.file; })));
            primary()->setEnabled(true);
            if (microbatch && m_model.key.empty() && m_workspace.dialect().capabilities().microbatchNeedsKey)
                notice()->present(
                    theme::Tone::Warning,
                    tr("Daybook needs no key, but dbt on PostgreSQL runs a microbatch model only with one."));
            else
                notice()->hide();
        });
}

} // namespace daybook

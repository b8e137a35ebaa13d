#include "ui/config/config_view.h"

#include "design/aids/columns.h"
#include "ui/config/setting_row.h"
#include "ui/theme/banner.h"
#include "ui/theme/empty_state.h"

#include <QTimer>
#include <algorithm>

namespace daybook {
namespace {

QString headingOf(design::SettingField::Group group) {
    switch (group) {
    case design::SettingField::Group::Build: return ConfigView::tr("Build");
    case design::SettingField::Group::Batches: return ConfigView::tr("Time");
    case design::SettingField::Group::Partitions: return ConfigView::tr("Partitions (partition_by)");
    case design::SettingField::Group::Daybook: break;
    }
    return ConfigView::tr("Daybook's settings (meta)");
}

} // namespace

ConfigView::ConfigView(Preview& preview)
    : m_preview(preview), m_bridge(preview.bridge()), m_empty(new EmptyState), m_form(new QScrollArea),
      m_problem(new Banner) {
    auto* sheet = new QWidget;
    setRole(sheet, "surface");
    QVBoxLayout* rows = flushColumn(sheet);
    rows->setContentsMargins(theme::margin + 2, 0, theme::gap, theme::margin);
    for (const design::SettingField& field : design::settingFields()) {
        if (QLabel*& heading = m_headings[field.group]; !heading) {
            heading = makeLabel(headingOf(field.group), theme::Font::Section);
            heading->setContentsMargins(0, theme::margin, 0, 4);
            heading->setIndent(0);
            rows->addWidget(heading);
        }
        auto* row = m_rows.emplace_back(new SettingRow(field));
        rows->addWidget(row);
        connect(row, &SettingRow::edited, this, [this, &field](const QString& text) { change(field, text); });
        connect(row, &SettingRow::originClicked, this,
                [this, row] { m_bridge.requestFile(std::string(row->state().file), row->state().span); });
    }
    rows->addStretch();
    m_form->setWidget(sheet);
    m_form->setWidgetResizable(true);
    QVBoxLayout* column = flushColumn(this);
    column->addWidget(m_empty, 1);
    column->addWidget(m_form, 1);
    column->addWidget(m_problem);

    connect(&m_bridge, &Bridge::currentModelChanged, this, &ConfigView::refresh);
    connect(&preview, &Preview::changed, this, &ConfigView::refresh);
    connect(&preview, &Preview::columnsLearnt, this, &ConfigView::refresh);
    connect(&m_bridge, &Bridge::settingRequested, this, &ConfigView::goTo);
}

void ConfigView::showEvent(QShowEvent*) {
    refresh();
}

void ConfigView::refresh() {
    if (!isVisible())
        return;
    const Node* node = m_bridge.currentNode();
    const bool known = node && node->configKnown && !m_bridge.loadError();
    m_form->setVisible(known);
    m_empty->setVisible(!known);
    m_problem->hide();
    if (!node)
        return m_empty->present("settings", tr("No model to configure"), tr("Choose one in the list."));
    if (!known)
        return m_empty->present("error", tr("Its configs cannot be read"),
                                tr("Mend the error that is underlined in the editor."),
                                {tr("Show the problems"), [this] { m_bridge.requestPanel(Panel::Problems); }},
                                theme::Tone::Danger);
    if (node->error)
        m_problem->present(theme::Tone::Danger, explain(*node->error));
    const auto states = design::describeSettings(*node);
    for (const auto& [group, heading] : m_headings)
        heading->setVisible(
            std::ranges::count(states, group, [](const auto& state) { return state.field->group; }) > 0);
    for (SettingRow* row : m_rows) {
        const auto state = std::ranges::find(states, row->state().field, &design::SettingState::field);
        row->setVisible(state != states.end());
        if (state != states.end())
            row->present(*state, choicesFor(*state->field));
    }
}

void ConfigView::goTo(std::string_view key) {
    const auto row =
        std::ranges::find(m_rows, key, [](const SettingRow* each) { return each->state().field->key; });
    // Once the form, which may only now have been shown, is laid out.
    QTimer::singleShot(0, this, [this, row = *row] {
        m_form->widget()->adjustSize();
        m_form->ensureWidgetVisible(row, 0, 3 * row->height());
        row->setFocus();
    });
}

QStringList ConfigView::choicesFor(const design::SettingField& field) const {
    QStringList choices;
    for (const std::string_view choice : field.choices)
        choices << toQt(choice);
    if (field.kind == design::SettingField::Kind::Var && m_preview.good())
        for (const std::string& var : m_preview.good()->compiled.varsRead)
            choices << toQt(var);
    if (field.kind != design::SettingField::Kind::Column)
        return choices;
    const Workspace& workspace = *m_bridge.workspace();
    std::vector<NodeIndex> holders = workspace.manifest->parents[*m_bridge.currentIndex()];
    holders.insert(holders.begin(), *m_bridge.currentIndex());
    for (const NodeIndex holder : holders)
        for (const Column& column :
             design::timeColumns(design::columnsOf(workspace, workspace.manifest->node(holder))))
            choices << toQt(design::columnSql(workspace.dialect(), column.name));
    choices.removeDuplicates();
    return choices;
}

void ConfigView::change(const design::SettingField& field, const QString& text) {
    const auto value = design::parseFormText(field, text.toStdString());
    if (!value) {
        refresh();
        m_problem->present(theme::Tone::Danger, explain(value.error()));
    } else if (const auto node = m_bridge.currentIndex()) {
        m_bridge.requestEdit(design::changeSetting(m_bridge.workspace()->manifest, *node, field, *value));
    }
}

} // namespace daybook

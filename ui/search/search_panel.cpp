#include "ui/search/search_panel.h"

#include "base/text.h"
#include "ui/theme/empty_state.h"
#include "ui/theme/node_look.h"

namespace daybook {

SearchPanel::SearchPanel(Bridge& bridge)
    : m_bridge(bridge), m_field(new SearchField(tr("Search the project"))),
      m_count(makeLabel({}, theme::Font::Caption)), m_list(new ItemList), m_empty(new EmptyState) {
    m_field->edit()->setObjectName("search");
    m_field->setMaximumWidth(520);
    m_list->setObjectName("hits");
    m_list->setAccessibleName(tr("Matches"));
    m_list->setFont(theme::font(theme::Font::SmallCode));
    m_list->followKeysOf(m_field->edit());
    setFocusProxy(m_field);
    QVBoxLayout* column = flushColumn(this);
    QHBoxLayout* bar = addBar(column);
    bar->addWidget(m_field, 10);
    bar->addSpacing(theme::gap);
    bar->addWidget(m_count, 1);
    column->addWidget(m_list, 1);
    column->addWidget(m_empty, 1);
    connect(m_field, &SearchField::changed, this, &SearchPanel::search);
    connect(&bridge, &Bridge::projectChanged, this, &SearchPanel::search);
    connect(m_list, &ItemList::picked, this,
            [this](int row) { m_bridge.requestFile(std::string(m_hits[row].file), m_hits[row].span); });
    search();
}

void SearchPanel::search() {
    const design::SearchQuery query = m_field->query();
    if (query.text.empty() || !m_bridge.isOpen()) {
        m_worker.cancel();
        return showMessage(tr("Search every file"),
                           tr("Models, YAML, macros and seeds, with any unsaved text."));
    }
    m_worker.start([options = m_bridge.options(),
                    query](std::stop_token stop) { return design::searchProject(options, query, stop); },
                   [this](Result<std::vector<design::SearchHit>> hits) { present(std::move(hits)); });
}

void SearchPanel::present(Result<std::vector<design::SearchHit>> hits) {
    if (!hits || hits->empty())
        return showMessage(tr("No matches"),
                           hits ? tr("Try fewer words, or turn off a switch.") : explain(hits.error()));
    m_hits = std::move(*hits);
    std::vector<ListItem> items;
    items.reserve(m_hits.size());
    for (const design::SearchHit& hit : m_hits)
        items.push_back({iconOfFile(hit.file),
                         toQt(maskSecrets(hit.excerpt)),
                         {},
                         toQt(hit.file) + QString(":%1").arg(hit.span.line)});
    m_list->setItems(std::move(items));
    m_list->setCurrentRow(0);
    const QString lines = toQt(counted(std::ssize(m_hits), "line"));
    m_count->setText(m_hits.size() == design::maxSearchHits ? tr("The first %1").arg(lines) : lines);
    m_empty->hide();
    m_list->show();
}

void SearchPanel::showMessage(const QString& title, const QString& body) {
    m_empty->present("search", title, body);
    m_count->clear();
    m_list->setItems({});
    m_list->hide();
    m_empty->show();
}

} // namespace daybook

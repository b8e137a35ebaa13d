#include "ui/search/quick_open.h"

#include "design/aids/search.h"
#include "ui/theme/controls.h"
#include "ui/theme/node_look.h"

#include <QFileInfo>
#include <QGraphicsDropShadowEffect>
#include <QKeyEvent>

#include <algorithm>

namespace daybook {
namespace {

constexpr std::size_t maxQuickOpenFiles = 50;

std::vector<std::string> bestFiles(const std::vector<std::string>& files, const std::string& typed) {
    std::vector<std::tuple<int, std::size_t, const std::string*>> ranked;
    for (const std::string& file : files) {
        const design::Match byName =
            design::matchOf(typed, std::string_view(file).substr(file.rfind('/') + 1));
        const bool byPath = typed.find('/') != std::string::npos || file.find(typed) != std::string::npos;
        const bool named = byName != design::Match::None;
        // A match in the path counts three steps worse than one in the name.
        if (const auto match = named || !byPath ? byName : design::matchOf(typed, file);
            match != design::Match::None)
            ranked.emplace_back(static_cast<int>(match) + (named ? 0 : 3), typed.empty() ? 0 : file.size(),
                                &file);
    }
    std::ranges::sort(ranked);
    ranked.resize(std::min(ranked.size(), maxQuickOpenFiles));
    std::vector<std::string> best;
    best.reserve(ranked.size());
    for (const auto& [rank, length, file] : ranked)
        best.push_back(*file);
    return best;
}

} // namespace

QuickOpen::QuickOpen(Bridge& bridge, QWidget* window)
    : QFrame(window), m_bridge(bridge), m_field(makeSearchField(tr("Go to a file, or to :line"))),
      m_list(new ItemList) {
    setRole(this, "card");
    auto* shadow = new QGraphicsDropShadowEffect(this);
    shadow->setBlurRadius(36);
    shadow->setOffset(0, 8);
    shadow->setColor(QColor(0, 0, 0, 70));
    setGraphicsEffect(shadow);
    m_field->setObjectName("quickOpen");
    m_field->installEventFilter(this);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->followKeysOf(m_field);
    QVBoxLayout* column = flushColumn(this);
    column->setContentsMargins(theme::gap, theme::gap, theme::gap, 4);
    column->addWidget(m_field);
    column->addWidget(m_list);
    hide();
    connect(m_field, &QLineEdit::textChanged, this, &QuickOpen::filter);
    connect(m_list, &ItemList::picked, this, &QuickOpen::pick);
}

void QuickOpen::begin(std::vector<std::string> files, std::string current, const QString& typed) {
    if (!isVisible())
        m_focusBefore = window()->focusWidget();
    m_files = std::move(files);
    m_current = std::move(current);
    m_field->setText(typed);
    filter();
    setGeometry((parentWidget()->width() - 600) / 2, 52, 600, 9 * ItemList::rowHeight + 50);
    raise();
    show();
    m_field->setFocus();
}

void QuickOpen::filter() {
    const QString typed = m_field->text();
    m_line = typed.section(':', 1).toInt();
    const bool lineOnly = typed.startsWith(':') && !m_current.empty();
    m_shown = lineOnly ? std::vector{m_current}
                       : bestFiles(m_files, typed.section(':', 0, 0).remove(' ').toStdString());
    std::vector<ListItem> items;
    items.reserve(m_shown.size());
    for (const std::string& file : m_shown) {
        const QFileInfo path(toQt(file));
        items.push_back({iconOfFile(file), path.fileName(), path.path() == "." ? QString() : path.path(),
                         m_line > 0 ? tr("line %1").arg(m_line) : QString()});
    }
    m_list->setItems(std::move(items));
    m_list->setCurrentRow(0);
}

void QuickOpen::pick(int row) {
    hide();
    m_bridge.requestFile(m_shown[row], {m_line, 1});
}

bool QuickOpen::eventFilter(QObject*, QEvent* event) {
    const bool escape =
        event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape;
    if (escape && m_focusBefore)
        m_focusBefore->setFocus();
    if (escape || event->type() == QEvent::FocusOut)
        hide();
    return escape;
}

} // namespace daybook

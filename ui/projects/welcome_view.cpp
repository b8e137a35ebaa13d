#include "ui/projects/welcome_view.h"

#include "ui/projects/remembered.h"

#include <QDir>

namespace daybook {
namespace {

QPushButton* makeStartCard(const QString& icon, const QString& title, const QString& body) {
    QPushButton* card = makeButton({}, "start");
    card->setAccessibleName(title);
    card->setCursor(Qt::PointingHandCursor);
    QToolButton* picture = makeIconButton(icon, {});
    picture->setIcon(theme::icon(icon, theme::Tone::Accent));
    picture->setIconSize({20, 20});
    picture->setFocusPolicy(Qt::NoFocus);
    QLabel* text = makeLabel(body, theme::Font::Caption);
    text->setWordWrap(true);
    text->setAlignment(Qt::AlignTop);
    auto* column = new QVBoxLayout(card);
    column->setContentsMargins(16, 14, 14, 12);
    column->setSpacing(4);
    for (QWidget* part :
         std::initializer_list<QWidget*>{picture, makeLabel(title, theme::Font::Strong), text}) {
        part->setAttribute(Qt::WA_TransparentForMouseEvents);
        column->addWidget(part, part == text ? 1 : 0);
    }
    column->insertSpacing(1, 6);
    return card;
}

} // namespace

WelcomeView::WelcomeView(Projects& projects)
    : m_recentHeading(makeLabel(tr("Recent"), theme::Font::Section)), m_recent(new ItemList) {
    setRole(this, "surface");
    setFocusPolicy(Qt::StrongFocus);
    auto* page = new QWidget;
    page->setFixedWidth(640);
    QLabel* logo = makeLabel();
    logo->setPixmap(theme::appIcon().pixmap(64, 64));
    auto* cards = new QHBoxLayout;
    cards->setSpacing(theme::margin);
    const auto addCard = [&](const QString& icon, const QString& title, const QString& body, auto act) {
        QPushButton* card = makeStartCard(icon, title, body);
        cards->addWidget(card, 1);
        connect(card, &QPushButton::clicked, &projects, act);
    };
    addCard("folder", tr("Open a project"), tr("Any dbt project, just as it is."),
            [&projects] { projects.askForFolder(); });
    addCard("plus", tr("New project"), tr("Start from a table in your warehouse."),
            [&projects] { projects.create(); });
    addCard("calendar", tr("Try the demo"), tr("A small shop with a missed day. It needs no server."),
            [&projects] { projects.openDemo(); });
    m_recent->setObjectName("recent");
    m_recent->setAccessibleName(tr("Recent projects"));
    m_recent->setSelectionMode(QAbstractItemView::NoSelection);

    QVBoxLayout* column = flushColumn(page);
    column->addStretch(3);
    column->addWidget(logo);
    column->addSpacing(theme::gap);
    column->addWidget(makeLabel(tr("Daybook"), theme::Font::Title));
    column->addSpacing(4);
    column->addWidget(
        makeParagraph(tr("See which days your dbt models really hold, and fill the ones that they missed.")));
    column->addSpacing(28);
    column->addLayout(cards);
    column->addSpacing(28);
    column->addWidget(m_recentHeading);
    column->addWidget(m_recent);
    column->addStretch(4);
    (new QHBoxLayout(this))->addWidget(page);
    connect(m_recent, &ItemList::picked, &projects,
            [this, &projects](int row) { projects.openFolder(m_folders[row]); });
}

void WelcomeView::showEvent(QShowEvent*) {
    m_folders = remembered::recentProjects().mid(0, 6);
    std::vector<ListItem> items;
    for (const QString& folder : m_folders)
        items.push_back({"folder", QDir(folder).dirName(), QDir::toNativeSeparators(folder)});
    m_recent->setFixedHeight(static_cast<int>(items.size()) * ItemList::rowHeight + 10);
    m_recent->setItems(std::move(items));
    m_recent->setVisible(!m_folders.isEmpty());
    m_recentHeading->setVisible(!m_folders.isEmpty());
}

} // namespace daybook

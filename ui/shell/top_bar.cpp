#include "ui/shell/top_bar.h"

#include "base/text.h"
#include "dialect/warehouse_types.h"
#include "ui/theme/chip.h"
#include <QEvent>

namespace daybook {
namespace {

/// With no caption of its own it takes the action's.
QPushButton* buttonFor(QAction* action, const char* role, const QString& icon, const QString& caption = {}) {
    QPushButton* button = makeButton({}, role, icon);
    const auto follow = [=] {
        button->setText(caption.isEmpty() ? action->text() : caption);
        button->setEnabled(action->isEnabled());
        button->setToolTip(
            plainTip(action->toolTip() + "   " + action->shortcut().toString(QKeySequence::NativeText)));
    };
    follow();
    QObject::connect(action, &QAction::changed, button, follow);
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

QPushButton* menuButton(QMenu* menu, const char* role, const QString& icon, const QString& name) {
    QPushButton* button = makeButton({}, role, icon);
    button->setProperty("dropDown", true);
    button->setMenu(menu);
    button->setObjectName(name);
    return button;
}

QString shortCaption(const QWidget* widget, const QString& text) {
    return plainCaption(widget->fontMetrics().elidedText(text, Qt::ElideMiddle, 150));
}

} // namespace

TopBar::TopBar(Parts& parts, const Menus& menus)
    : m_bridge(parts.bridge), m_tools(new QWidget),
      m_project(menuButton(menus.projectMenu(), "quiet", "folder", "project")),
      m_target(menuButton(menus.targetMenu(), "", "database", "targetChoice")),
      m_vars(new Chip(tr("vars set"), theme::Tone::Accent)), m_clock(new Chip) {
    setRole(this, "top");
    setFixedHeight(42);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(theme::gap, 0, theme::gap, 1);
    menus.bar()->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    row->addWidget(menus.bar(), 0, Qt::AlignVCenter);
    row->addStretch();
    row->addWidget(m_tools);

    QToolButton* more = makeIconButton("chevron-down", tr("More ways to run"));
    more->setFixedWidth(20);
    more->setMenu(menus.runChoices());
    more->setPopupMode(QToolButton::InstantPopup);
    m_vars->makeClickable();
    m_clock->setToolTip(tr("The clock is fixed by --now."));
    auto* tools = new QHBoxLayout(m_tools);
    tools->setContentsMargins({});
    tools->setSpacing(0);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_clock, m_vars, m_project, m_target}) {
        tools->addWidget(widget);
        tools->addSpacing(6);
    }
    tools->addSpacing(theme::margin);
    tools->addWidget(buttonFor(menus.checkAction(), "quiet", "check", tr("Check")));
    tools->addWidget(buttonFor(menus.runAction(), "quiet", "play", tr("Run")));
    tools->addWidget(more);
    tools->addSpacing(theme::gap);
    tools->addWidget(buttonFor(parts.tools.actions.backfill, "primary", "backfill"));
    tools->addSpacing(4);
    tools->addWidget(buttonFor(parts.tools.actions.stop, "quiet", "stop"));

    connect(m_vars, &Chip::clicked, &parts.projects, &Projects::editVars);
    connect(&m_bridge, &Bridge::workspaceChanged, this, &TopBar::refresh);
    connect(&m_bridge, &Bridge::folderChanged, this, &TopBar::refresh);
    refresh();
}

/// The project's button, whose name and menu are elsewhere too, gives way before the menus do.
bool TopBar::event(QEvent* event) {
    if (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest) {
        const int own = m_project->isHidden() ? m_project->sizeHint().width() : 0;
        m_project->setVisible(layout()->sizeHint().width() + own <= width());
    }
    return QWidget::event(event);
}

void TopBar::refresh() {
    m_tools->setVisible(m_bridge.isOpen());
    const Workspace* workspace = m_bridge.workspace();
    const std::filesystem::path& folder = m_bridge.options().projectDir;
    m_project->setText(
        shortCaption(this, workspace ? toQt(workspace->manifest->projectName) : pathText(folder.filename())));
    m_project->setToolTip(plainTip(pathText(folder)));
    m_vars->setVisible(!trim(m_bridge.options().vars).empty());
    m_clock->setVisible(workspace && workspace->fixedNow);
    const QString name = shortCaption(this, toQt(m_bridge.targetName()));
    if (!workspace)
        return m_target->setText(name.isEmpty() ? tr("No target") : name);
    const std::string& type = workspace->dialect().target().type;
    const WarehouseType* known = findWarehouseType(type);
    m_target->setText(name + " · " + plainCaption(toQt(known ? known->label : type)));
    m_target->setToolTip(plainTip(
        tr("The target: models are built in the schema %1.").arg(toQt(workspace->dialect().home().schema))));
    m_clock->present(toQt(utcText(workspace->fixedNow.value_or(Instant()))).left(16).replace('T', ' '),
                     theme::Tone::Neutral);
}

} // namespace daybook

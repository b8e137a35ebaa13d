#pragma once

#include "ui/editor/editor_tabs.h"
#include "ui/projects/keychain.h"

namespace daybook {

/// Opens, makes and closes projects, and chooses their targets.
class Projects : public QObject {
    Q_OBJECT
public:
    /// `mayLeave` asks about a run that is under way.
    Projects(Bridge& bridge, EditorTabs& editors, QWidget* window, std::function<bool()> mayLeave);

    /// Every project of this sitting runs at this time, if it is set.
    void setFixedNow(std::optional<Instant> now) { m_fixedNow = now; }

    void open(LoadOptions options);
    void openFolder(const QString& folder) { open({.projectDir = toPath(folder)}); }
    void askForFolder();
    void create(const QString& folder = {});
    /// Makes the demo in the user's data folder, with its days ending today.
    void openDemo();
    /// `next` is called unless the user declines.
    void close(std::function<void()> next = {});

    void useTarget(const std::string& name);
    /// The current one, or a new one.
    void editTarget(bool isNew);
    void editVars();

signals:
    /// Empty when it is done.
    void working(const QString& what);

private:
    void restore();
    void followLoad();
    void showFirstModel();

    Bridge& m_bridge;
    EditorTabs& m_editors;
    QWidget* m_window;
    std::function<bool()> m_mayLeave;
    std::optional<Instant> m_fixedNow;
    std::string m_firstModel;
    bool m_justOpened = false;
    bool m_targetRemembered = false;
    Keychain m_keychain;
    Worker m_worker;
};

} // namespace daybook

#pragma once

#include "design/node_requests.h"
#include "ui/editor/editor_tabs.h"

#include "ui/backfill/batch_tools.h"
#include <QMenu>

namespace daybook {

/// What can be done to one node, from the list, the lineage or the menus; and making new ones.
class NodeCommands : public QObject {
    Q_OBJECT
public:
    NodeCommands(BatchTools& tools, EditorTabs& editors, QWidget* window);

    void run(const std::string& node, Command command, design::Reach reach = design::Reach::Alone);

    void rename(const std::string& node);
    void remove(const std::string& node);
    void newModel();
    void newFile();
    /// For no node, it offers only to make one.
    void popUpMenu(const std::string& node, const QPoint& at);

signals:
    void filesWritten();

private:
    using NodeStep = std::function<void(const Workspace&, NodeIndex)>;

    void whenSavedWith(const std::string& node, NodeStep next);
    void closeFile(const std::string& file);
    void showWritten(const std::string& file);
    void buildStaging(const std::string& modelFile);

    Bridge& m_bridge;
    BatchTools& m_tools;
    EditorTabs& m_editors;
    QWidget* m_window;
    WorkQueue m_disk;
};

} // namespace daybook

#pragma once

#include "compile/manifest.h"

#include <QAbstractListModel>
#include <QSet>

namespace daybook {

/// A node or a file, and the folders that it is listed under.
struct OutlineEntry {
    QStringList folders;
    QString name;
    QString icon;
    std::string node; ///< Empty for a file.
    std::string file;
    bool broken = false;
    bool operator==(const OutlineEntry&) const = default;
};

/// Models by folder, then seeds, sources and the rest.
std::vector<OutlineEntry> outlineOfNodes(const Manifest& manifest);
std::vector<OutlineEntry> outlineOfFiles(const std::vector<std::string>& files);

/// A tree of folders as the flat list of its visible rows.
class OutlineModel : public QAbstractListModel {
public:
    struct Row {
        int depth = 0;
        QString name;
        QString folder; ///< Its whole path, if it is a folder.
        const OutlineEntry* entry = nullptr;
    };

    using QAbstractListModel::QAbstractListModel;

    /// False if they are as they were.
    bool setEntries(std::vector<OutlineEntry> entries);
    /// While there is a filter, every folder is open.
    void setFilter(const QString& filter);
    bool isOpen(const QString& folder) const { return !m_filter.isEmpty() || !m_closed.contains(folder); }
    void setOpen(const QString& folder, bool open);
    const std::vector<Row>& rows() const { return m_rows; }

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    void rebuild();

    std::vector<OutlineEntry> m_entries;
    std::vector<Row> m_rows;
    QSet<QString> m_closed;
    QString m_filter;
};

} // namespace daybook

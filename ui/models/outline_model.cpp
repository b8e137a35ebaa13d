#include "ui/models/outline_model.h"

#include "base/containers.h"
#include "ui/bridge/strings.h"
#include "ui/theme/controls.h"
#include "ui/theme/node_look.h"

#include <algorithm>

namespace daybook {
namespace {

/// Its group's place among the others, and its folders. Nullopt for a node that is not listed.
std::optional<std::pair<int, QStringList>> shelfOf(const Manifest& manifest, const Node& node) {
    QStringList folders;
    for (std::size_t i = 1; i + (node.version.empty() ? 1 : 2) < node.fqn.size(); ++i)
        folders << toQt(node.fqn[i]);
    const auto under = [&](int place, const QString& heading) {
        return std::pair(place, QStringList(heading) + folders);
    };
    if (node.package != manifest.projectName && node.kind == NodeKind::Model)
        return std::pair(6, QStringList{QObject::tr("Packages"), toQt(node.package)} + folders);
    switch (node.kind) {
    case NodeKind::Model: return std::pair(0, folders);
    case NodeKind::Seed: return under(1, QObject::tr("Seeds"));
    case NodeKind::Source: return std::pair(2, QStringList{QObject::tr("Sources")});
    case NodeKind::Snapshot: return under(3, QObject::tr("Snapshots"));
    case NodeKind::Analysis: return std::pair(4, QStringList{QObject::tr("Analyses")});
    case NodeKind::Test:
        return node.genericTest ? std::nullopt : std::optional(under(5, QObject::tr("Tests")));
    default: return std::nullopt;
    }
}

/// A folder's own folders come before its files.
bool listedBefore(const OutlineEntry& a, const OutlineEntry& b) {
    const auto [inA, inB] =
        std::mismatch(a.folders.begin(), a.folders.end(), b.folders.begin(), b.folders.end());
    if (inA == a.folders.end() || inB == b.folders.end())
        return inA != a.folders.end() || (inB == b.folders.end() && a.name < b.name);
    return *inA < *inB;
}

} // namespace

std::vector<OutlineEntry> outlineOfNodes(const Manifest& manifest) {
    std::map<int, std::vector<OutlineEntry>> groups;
    for (const auto& node : manifest.nodes)
        if (auto shelf = shelfOf(manifest, *node))
            groups[shelf->first].push_back(
                {std::move(shelf->second),
                 toQt(node->name + (node->version.empty() ? "" : " v" + node->version)), iconOf(*node),
                 node->id, node->file, node->error.has_value()});
    std::vector<OutlineEntry> entries;
    for (auto& [place, group] : groups) {
        std::ranges::sort(group, listedBefore);
        append(entries, group);
    }
    return entries;
}

std::vector<OutlineEntry> outlineOfFiles(const std::vector<std::string>& files) {
    std::vector<OutlineEntry> entries;
    for (const std::string& file : files) {
        QStringList folders = toQt(file).split('/');
        const QString name = folders.takeLast();
        entries.push_back({folders, name, iconOfFile(file), {}, file});
    }
    std::ranges::sort(entries, listedBefore);
    return entries;
}

bool OutlineModel::setEntries(std::vector<OutlineEntry> entries) {
    if (entries == m_entries)
        return false;
    std::swap(entries, m_entries);
    rebuild();
    return true;
}

void OutlineModel::setFilter(const QString& filter) {
    m_filter = filter.trimmed();
    rebuild();
}

void OutlineModel::setOpen(const QString& folder, bool open) {
    if (open)
        m_closed.remove(folder);
    else
        m_closed.insert(folder);
    rebuild();
}

void OutlineModel::rebuild() {
    beginResetModel();
    m_rows.clear();
    QStringList above;
    for (const OutlineEntry& entry : m_entries) {
        if (!entry.name.contains(m_filter, Qt::CaseInsensitive) &&
            entry.folders.filter(m_filter, Qt::CaseInsensitive).isEmpty())
            continue;
        const auto shared =
            std::mismatch(above.cbegin(), above.cend(), entry.folders.begin(), entry.folders.end()).first -
            above.cbegin();
        QString path;
        bool visible = true;
        for (int depth = 0; visible && depth < entry.folders.size(); ++depth) {
            path += '/' + entry.folders[depth];
            if (depth >= shared)
                m_rows.push_back({depth, entry.folders[depth], path});
            visible = isOpen(path);
        }
        if (visible)
            m_rows.push_back({static_cast<int>(entry.folders.size()), entry.name, {}, &entry});
        above = entry.folders;
    }
    endResetModel();
}

int OutlineModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

QVariant OutlineModel::data(const QModelIndex& index, int role) const {
    const Row& row = m_rows[index.row()];
    if (role == Qt::ToolTipRole && row.entry)
        return plainTip(toQt(row.entry->file));
    return role == Qt::DisplayRole ? row.name : QVariant();
}

} // namespace daybook

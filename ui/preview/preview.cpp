#include "ui/preview/preview.h"

#include <utility>

namespace daybook {

Preview::Preview(Bridge& bridge) : m_bridge(bridge) {
    connect(&bridge, &Bridge::workspaceChanged, this, &Preview::refresh);
    connect(&bridge, &Bridge::chosenBatchChanged, this, &Preview::choiceChanged);
    connect(this, &Preview::choiceChanged, this, &Preview::refresh);
    connect(&bridge, &Bridge::projectChanged, this, &Preview::learnColumns);
    connect(&bridge, &Bridge::currentModelChanged, this, [this] {
        refresh();
        learnColumns();
    });
    connect(&bridge, &Bridge::warehouseChanged, this, [this] {
        m_catalogStale = true;
        learnColumns();
    });
}

void Preview::setIncremental(bool incremental) {
    if (std::exchange(m_incremental, incremental) != incremental)
        emit choiceChanged();
}

void Preview::resolve() {
    compile(m_resolver, true);
    emit changed();
}

void Preview::refresh() {
    m_resolver.cancel();
    compile(m_compiler, false);
}

void Preview::compile(Worker& worker, bool resolving) {
    const auto node = m_bridge.currentIndex();
    const auto forgetOtherModel = [this] {
        if (m_good &&
            (!m_bridge.currentNode() || m_good->manifest->node(m_good->node).id != m_bridge.currentModel()))
            m_good.reset();
    };
    if (m_bridge.loadError() || !node || !design::hasSql(*m_bridge.currentNode())) {
        worker.cancel();
        forgetOtherModel();
        m_error = m_bridge.loadError();
        m_advice.clear();
        return emit changed();
    }
    using Compilation = std::pair<Result<Compiled>, std::vector<design::Advice>>;
    worker.start(
        [workspace = *m_bridge.workspace(), node = *node, choice = choice(),
         resolving](std::stop_token stop) {
            auto compiled =
                (resolving ? design::resolveSql : design::previewSql)(workspace, node, choice, stop);
            auto advice = design::adviseOn(workspace, node, compiled ? &*compiled : nullptr);
            return Compilation{std::move(compiled), std::move(advice)};
        },
        [this, manifest = m_bridge.workspace()->manifest, node = *node,
         forgetOtherModel](Compilation result) {
            forgetOtherModel();
            m_error = result.first ? std::nullopt : std::optional(result.first.error());
            if (result.first)
                m_good = Good{manifest, node, std::move(*result.first)};
            m_advice = std::move(result.second);
            emit changed();
        });
}

void Preview::learnColumns() {
    const auto node = m_bridge.currentIndex();
    if (!node)
        return m_scout.cancel();
    m_scout.start(
        [workspace = *m_bridge.workspace(), node = *node, stale = m_catalogStale](std::stop_token stop) {
            if (stale)
                workspace.catalog->forget();
            return design::learnColumns(workspace, node, stop);
        },
        // The calendar reports a warehouse that cannot be reached, and the preview does without one.
        [this](const Result<>&) {
            m_catalogStale = false;
            if (!resolving() && !(m_good && m_good->compiled.queried))
                refresh();
            emit columnsLearnt();
        });
}

} // namespace daybook

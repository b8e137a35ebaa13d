#pragma once

#include "history/records.h"
#include "ui/bridge/worker.h"
#include "ui/theme/banner.h"
#include "ui/theme/controls.h"

namespace daybook {

class BatchTools;

/// What the current model's cells cannot show: a rebuild that waits to be resumed, or that its batches cannot
/// be chosen until it names the vars that take them.
class ModelBanner : public Banner {
    Q_OBJECT
public:
    explicit ModelBanner(BatchTools& tools);

private:
    void look();
    void refresh();
    void offerToResume(const Rebuild& rebuild);
    void resume();

    BatchTools& m_tools;
    std::string m_node;
    std::optional<Rebuild> m_rebuild;
    QSet<QString> m_dismissed; ///< The tables of rebuilds.
    Worker m_worker;
};

} // namespace daybook

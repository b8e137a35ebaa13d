#pragma once

#include "design/aids/advice.h"
#include "design/preview.h"
#include "ui/bridge/bridge.h"

namespace daybook {

/// The current model's SQL for the chosen batch, kept up to date with every edit.
class Preview : public QObject {
    Q_OBJECT
public:
    struct Good {
        std::shared_ptr<const Manifest> manifest;
        NodeIndex node = 0;
        Compiled compiled;
    };

    explicit Preview(Bridge& bridge);

    Bridge& bridge() const { return m_bridge; }
    design::PreviewChoice choice() const { return {m_bridge.chosenBatch(), m_incremental}; }
    void setIncremental(bool incremental);
    /// Lets the template's own queries be sent, this once.
    void resolve();

    /// The last of this model that compiled. It is out of date while there is an error.
    const std::optional<Good>& good() const { return m_good; }
    const std::optional<Diagnostic>& error() const { return m_error; }
    const std::vector<design::Advice>& advice() const { return m_advice; }
    bool resolving() const { return m_resolver.busy(); }

signals:
    void changed();
    void choiceChanged();
    /// The catalog knows more, or other, columns.
    void columnsLearnt();

private:
    void compile(Worker& worker, bool resolving);
    void refresh();
    void learnColumns();

    Bridge& m_bridge;
    bool m_incremental = true;
    bool m_catalogStale = false;
    std::optional<Good> m_good;
    std::optional<Diagnostic> m_error;
    std::vector<design::Advice> m_advice;
    Worker m_compiler;
    Worker m_resolver;
    Worker m_scout;
};

} // namespace daybook

#pragma once

#include "ui/preview/preview.h"
#include "ui/theme/controls.h"
#include "ui/theme/segments.h"

namespace daybook {

/// Chooses what to preview: the batch, and a first build or an incremental one. It shows only the choices
/// that the current model has.
class BatchPicker : public QWidget {
    Q_OBJECT
public:
    BatchPicker(Preview& preview, bool offersFirstBuild);

private:
    std::optional<Batch> batch() const;
    void step(int by);
    void takeTyped();
    void refresh();

    Preview& m_preview;
    bool m_offersFirstBuild;
    QWidget* m_stepper;
    QLineEdit* m_id;
    Segments* m_build;
    QLabel* m_kind;
};

} // namespace daybook

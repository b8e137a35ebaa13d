#pragma once

#include "ui/bridge/bridge.h"
#include "ui/theme/item_list.h"

#include <QFrame>
#include <QLineEdit>
#include <QPointer>

namespace daybook {

/// A field over the window that opens a file by a few letters of its name, or with `:12` goes to a line.
class QuickOpen : public QFrame {
    Q_OBJECT
public:
    QuickOpen(Bridge& bridge, QWidget* window);

    /// `current` is the file that a bare line number is in.
    void begin(std::vector<std::string> files, std::string current, const QString& typed = {});

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void filter();
    void pick(int row);

    Bridge& m_bridge;
    QLineEdit* m_field;
    ItemList* m_list;
    std::vector<std::string> m_files;
    std::string m_current;
    std::vector<std::string> m_shown;
    int m_line = 0;
    QPointer<QWidget> m_focusBefore;
};

} // namespace daybook

#pragma once

#include "support/project.h"
#include "ui/editor/sql_view.h"
#include "ui/shell/main_window.h"
#include "ui/support/input.h"

namespace daybook::test {

/// Shows the window at 1366 by 768, and makes it the active one.
void showWindow(MainWindow& window);

/// A window on a project that starts empty.
struct ProjectWindow {
    explicit ProjectWindow(Engine engine) : warehouse(engine) {}

    /// In a new window, in the place of any earlier one, which ends as if it had crashed.
    void open();
    /// By the list of files, so that the editor has the focus.
    void openFile(const QString& file);
    /// Until the project has loaded with all that was typed.
    void settle();
    void clickText(CodeView* view, const char* text, Qt::KeyboardModifiers modifiers = {});

    Parts& parts() { return window->parts(); }
    CodeEditor* code() { return parts().editors->current()->code(); }
    std::string file() { return parts().editors->current()->file(); }
    SqlView* compiled() { return child<SqlView>(window.get(), "compiled"); }
    QByteArray bytesOnDisk(const char* file) const;

    TestWarehouse warehouse;
    TestProject project{warehouse};
    std::unique_ptr<MainWindow> window;
};

/// On SQLite, with the microbatch model `sales`, which reads `stg_sales` and `products`.
struct ShopWindow : ProjectWindow {
    ShopWindow();
};

} // namespace daybook::test

#include "ui/editor/file_editor.h"

#include "base/text.h"
#include "ui/theme/banner.h"

#include <QPointer>

#include <utility>

namespace daybook {
namespace {

/// Gives what is on disk instead of writing, if that is not what was expected.
Result<std::optional<design::StoredText>> writeUnlessChanged(const std::filesystem::path& path,
                                                             const design::StoredText& expected,
                                                             const design::StoredText& replacement) {
    TRY_ASSIGN(auto found, design::readStored(path));
    if (found && found->text != expected.text && found->text != replacement.text)
        return found;
    TRY(design::writeStored(path, replacement));
    return std::nullopt;
}

} // namespace

FileEditor::FileEditor(Bridge& bridge, WorkQueue& disk, std::string file)
    : m_bridge(bridge), m_disk(disk), m_projectDir(bridge.options().projectDir), m_file(std::move(file)),
      m_code(new CodeEditor(languageOf(m_file))), m_banner(new Banner) {
    QVBoxLayout* column = flushColumn(this);
    column->addWidget(m_banner);
    column->addWidget(m_code, 1);
    setFocusProxy(m_code);
    m_code->setReadOnly(true);
    m_pause.setSingleShot(true);
    m_pause.setInterval(CodeView::typingPause);
    connect(&m_pause, &QTimer::timeout, this, &FileEditor::syncBuffer);
    m_recoveryTimer.setSingleShot(true);
    m_recoveryTimer.setInterval(500);
    connect(&m_recoveryTimer, &QTimer::timeout, this, &FileEditor::syncRecovery);
    connect(m_code, &QsciScintilla::textChanged, this, &FileEditor::noteChange);
    checkDisk();
}

void FileEditor::whenReady(std::function<void()> next) {
    m_disk.add([] { return true; },
               [self = QPointer(this), next = std::move(next)](bool) {
                   if (self)
                       next();
               });
}

void FileEditor::save(std::function<void(bool)> done) {
    if (!done)
        done = [](bool) {};
    if (m_saving)
        return whenReady([this, done] { save(done); });
    syncBuffer();
    if (m_conflict || !m_loaded || !(m_modified || m_missing))
        return done(!m_conflict);
    m_saving = true;
    const design::StoredText text{std::string(m_code->bytes()), m_saved.byteOrderMark};
    m_disk.add([path = m_projectDir / m_file, expected = m_saved,
                text] { return writeUnlessChanged(path, expected, text); },
               [this, self = QPointer(this), text, done](const OnDisk& instead) {
                   if (!self)
                       return;
                   m_saving = false;
                   if (!instead)
                       m_banner->present(theme::Tone::Danger,
                                         tr("Not saved: %1").arg(explain(instead.error())));
                   else if (*instead)
                       offerChoice(**instead);
                   else
                       adopt(text, false);
                   done(instead && !*instead);
               });
}

void FileEditor::checkDisk() {
    m_disk.add([path = m_projectDir / m_file] { return design::readStored(path); },
               [self = QPointer(this)](const OnDisk& found) {
                   if (self)
                       self->takeDisk(found);
               });
}

void FileEditor::takeDisk(const OnDisk& found) {
    if (!found)
        return m_banner->present(theme::Tone::Danger, toQt(toText(found.error())),
                                 {{tr("Try again"), [this] { checkDisk(); }}});
    if (!std::exchange(m_loaded, true)) {
        m_saved = found->value_or(design::StoredText{});
        m_code->setReadOnly(false);
        m_code->load(m_saved.text);
        m_banner->hide();
        return emit stateChanged();
    }
    syncBuffer();
    if (!*found)
        return takeMissing();
    const design::StoredText& onDisk = **found;
    if (onDisk == m_saved && !m_missing)
        return;
    if (m_modified && onDisk.text != m_saved.text && onDisk.text != m_code->bytes())
        offerChoice(onDisk);
    else
        adopt(onDisk, !m_modified);
}

void FileEditor::takeMissing() {
    // A file that is yet to be saved for the first time has no text on disk to lose.
    if (m_saved.text.empty() || std::exchange(m_missing, true))
        return;
    m_conflict.reset();
    m_banner->present(
        theme::Tone::Warning, tr("This file is no longer on disk."),
        {{tr("Save it again"), [this] { save(); }}, {tr("Close it"), [this] { emit closeRequested(); }}});
}

void FileEditor::offerChoice(const design::StoredText& onDisk) {
    m_conflict = onDisk;
    m_banner->present(theme::Tone::Warning, tr("This file changed on disk while you were editing it."),
                      {{tr("Keep mine"), [this, onDisk] { adopt(onDisk, false); }},
                       {tr("Use the file on disk"), [this, onDisk] { adopt(onDisk, true); }}});
}

void FileEditor::adopt(const design::StoredText& onDisk, bool replaceText) {
    m_saved = onDisk;
    m_missing = false;
    m_conflict.reset();
    m_banner->hide();
    if (replaceText) {
        m_code->changeTo(onDisk.text);
        m_code->takeLineEnding(onDisk.text);
    }
    m_syncDue = true;
    syncBuffer();
}

void FileEditor::recover(const UnsavedText& unsaved) {
    if (!m_loaded)
        return;
    m_code->changeTo(unsaved.text);
    syncBuffer();
    if (!m_modified)
        syncRecovery();
    else if (unsaved.savedDigest != digest(m_saved.text))
        offerChoice(m_saved);
    else
        m_banner->present(theme::Tone::Accent, tr("Unsaved text was recovered from the last time."),
                          {{tr("Save it"), [this] { save(); }},
                           {tr("Discard it"), [this] { adopt(design::StoredText(m_saved), true); }}});
}

void FileEditor::abandon() {
    m_code->disconnect(this);
    m_syncDue = false;
    if (std::exchange(m_modified, false))
        syncRecovery();
    m_bridge.dropBuffer(m_file);
}

/// One key can make several changes, and Replace All thousands, so they are taken together.
void FileEditor::noteChange() {
    const bool wasDue = std::exchange(m_syncDue, true);
    if (m_modified && m_code->isLarge()) // a run must know of the first change at once
        m_pause.start();
    else if (!wasDue)
        QMetaObject::invokeMethod(this, &FileEditor::syncBuffer, Qt::QueuedConnection);
}

void FileEditor::syncBuffer() {
    if (!std::exchange(m_syncDue, false))
        return;
    const bool was = std::exchange(m_modified, m_code->bytes() != m_saved.text);
    if (m_modified) {
        m_bridge.setBuffer(m_file, std::string(m_code->bytes()));
        if (!m_recoveryTimer.isActive())
            m_recoveryTimer.start();
    } else if (was) {
        m_bridge.dropBuffer(m_file);
        syncRecovery();
    }
    if (was != m_modified)
        emit stateChanged();
}

void FileEditor::syncRecovery() {
    m_recoveryTimer.stop();
    // In a conflict the text was edited from none of what is known to be on disk.
    UnsavedText unsaved{m_file, m_modified ? std::string(m_code->bytes()) : "",
                        m_conflict ? "" : digest(m_saved.text)};
    m_disk.add(
        [dir = m_projectDir, unsaved = std::move(unsaved), keep = m_modified] {
            return keep ? keepUnsaved(dir, unsaved) : forgetUnsaved(dir, unsaved.file);
        },
        [&bridge = m_bridge](const Result<>& kept) {
            if (!kept)
                bridge.announce(tr("Unsaved text is not safe from a crash: %1").arg(explain(kept.error())));
        });
}

} // namespace daybook

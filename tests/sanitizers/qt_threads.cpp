// Debian's Qt is not built for the thread sanitizer, which so cannot see how Qt hands work from one thread to
// another. The linker puts these functions round those of Qt's that do so, to say what happens before what.

#include <QEvent>
#include <QThreadPool>
#include <sanitizer/tsan_interface.h>
#include <sched.h>

#include <cstdarg>
#include <functional>
#include <utility>

using Work = std::function<void()>;

bool realInvoke(QObject*, void*, Qt::ConnectionType, void*) asm(
    "__real__ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv");
bool toldInvoke(QObject*, void*, Qt::ConnectionType, void*) asm(
    "__wrap__ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv");
void realStart(QThreadPool*, Work, int) asm("__real__ZN11QThreadPool5startESt8functionIFvvEEi");
void toldStart(QThreadPool*, Work, int) asm("__wrap__ZN11QThreadPool5startESt8functionIFvvEEi");
bool realWait(QThreadPool*, int) asm("__real__ZN11QThreadPool11waitForDoneEi");
bool toldWait(QThreadPool*, int) asm("__wrap__ZN11QThreadPool11waitForDoneEi");
void realDestroy(QThreadPool*) asm("__real__ZN11QThreadPoolD1Ev");
void toldDestroy(QThreadPool*) asm("__wrap__ZN11QThreadPoolD1Ev");
int sanitizedClone(int (*)(void*), void*, int, void*, ...) asm("__interceptor_clone");

namespace {

bool acquireQueuedCall(void** delivery) {
    if (static_cast<QEvent*>(delivery[1])->type() == QEvent::MetaCall)
        __tsan_acquire(delivery[0]);
    return false;
}

[[maybe_unused]] const bool listening =
    QInternal::registerCallback(QInternal::EventNotifyCallback, acquireQueuedCall);

} // namespace

bool toldInvoke(QObject* receiver, void* call, Qt::ConnectionType type, void* result) {
    __tsan_release(receiver);
    return realInvoke(receiver, call, type, result);
}

void toldStart(QThreadPool* pool, Work work, int priority) {
    static char started; // not the pool, as even reading the capture has to come after the acquire
    Work told = [pool, work = std::move(work)]() mutable {
        __tsan_acquire(&started);
        std::exchange(work, {})();
        __tsan_release(pool);
    };
    __tsan_release(&started);
    realStart(pool, std::move(told), priority);
}

bool toldWait(QThreadPool* pool, int milliseconds) {
    const bool done = realWait(pool, milliseconds);
    __tsan_acquire(pool);
    return done;
}

void toldDestroy(QThreadPool* pool) {
    toldWait(pool, -1);
    realDestroy(pool);
}

/// QProcess starts a child in its parent's memory, which the sanitizer does not survive.
extern "C" int clone(int (*child)(void*), void* stack, int flags, void* argument, ...) noexcept {
    std::va_list more;
    va_start(more, argument);
    int* pidfd = va_arg(more, int*);
    va_end(more);
    return sanitizedClone(child, stack, flags & ~(CLONE_VM | CLONE_VFORK), argument, pidfd, nullptr, nullptr);
}

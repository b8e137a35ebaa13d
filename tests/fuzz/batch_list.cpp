#include "batch/batch_set.h"
#include "check.h"

using namespace daybook;

void fuzz(std::string_view input) {
    static const TimeZone zones[] = {
        {}, *TimeZone::named("America/Los_Angeles"), *TimeZone::named("Asia/Kathmandu")};
    for (const TimeZone& zone : zones)
        for (const Grain grain : {Grain::Hour, Grain::Day, Grain::Month, Grain::Year}) {
            const Timeline timeline{grain, zone};
            static_cast<void>(timeline.batchOfKey(input));
            if (const auto batches = parseBatchList(input, timeline); batches && !batches->empty())
                check(parseBatchList(batchListText(*batches, timeline), timeline) == *batches);
        }
}

package io.jenkins.plugins.dbt.core.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.Worded;
import io.jenkins.plugins.dbt.core.ledger.RunFilter;
import io.jenkins.plugins.dbt.core.ledger.RunOrder;
import io.jenkins.plugins.dbt.core.ledger.RunSearch;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.schedule.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code GET runs}. */
final class RunListResource {
    static final List<Route> ROUTES = List.of(Route.get("runs", RunListResource::list));

    static final int PAGE = 1000;

    private enum Direction implements Worded {
        ASC,
        DESC
    }

    /** @param ids the whole page, where {@code runs} holds only what has changed */
    record Page(
            List<RunJson> runs,
            boolean more,
            Instant asOf,

            @JsonInclude(JsonInclude.Include.NON_NULL) @CheckForNull
            List<Long> ids) {}

    private RunListResource() {}

    static Page list(Call call) {
        Fields query = query(call);
        int limit = query.number("limit", 1, PAGE).orElse((long) PAGE).intValue();
        RunSearch search = call.ledger().search();
        List<Long> found = search.ids(
                filter(call, query),
                query.choice("sort", RunOrder.class).orElse(RunOrder.ID),
                query.choice("order", Direction.class).orElse(Direction.DESC) == Direction.ASC,
                query.number("offset", 0, 100_000).orElse(0L).intValue(),
                limit + 1);
        List<Long> ids = found.subList(0, Math.min(limit, found.size()));
        Optional<Instant> since = query.instant("changedSince");
        List<Run> runs = readable(call, search.changed(ids, since.orElse(Instant.EPOCH)));
        return new Page(RunJson.of(call, runs), found.size() > limit, call.now(), since.isPresent() ? ids : null);
    }

    /** The filter leaves out what may not be read, but not the runs of a job that was added since it was made. */
    static List<Run> readable(Call call, List<Run> runs) {
        return runs.stream()
                .filter(run -> call.may(Viewer.Right.READ, call.job(run.jobId())))
                .toList();
    }

    static Fields query(Call call) {
        return call.query(
                "range",
                "from",
                "to",
                "status",
                "job",
                "q",
                "backfill",
                "sort",
                "order",
                "limit",
                "offset",
                "changedSince");
    }

    static RunFilter filter(Call call, Fields query) {
        Optional<Instant> to = query.instant("to");
        if (query.text("range").isPresent() && query.text("from").isPresent()) {
            throw new BadInputException(Texts.text("api.query.rangeOrFrom"));
        }
        Duration range = Durations.parse(query.text("range").orElse("24h"), "\"range\"");
        Instant from = query.instant("from").orElse(to.orElse(call.now()).minus(range));
        if (to.filter(end -> end.isBefore(from)).isPresent()) {
            throw new BadInputException(Texts.text("api.query.emptyRange"));
        }
        Set<RunStatus> statuses = query.text("status")
                .map(words -> Stream.of(words.split(","))
                        .map(word -> Worded.parse(RunStatus.class, word.strip(), "\"status\""))
                        .collect(Collectors.toSet()))
                .orElse(EnumSet.allOf(RunStatus.class));
        return new RunFilter(
                from,
                to.orElse(null),
                statuses,
                jobIds(call, query).orElse(null),
                query.number("backfill", 1, Long.MAX_VALUE).orElse(null),
                query.text("q", RunFilter.LONGEST_TEXT).orElse(null));
    }

    /** Empty where every job is to be listed, which spares the ledger a condition. */
    private static Optional<Set<Long>> jobIds(Call call, Fields query) {
        return query.text("job").map(name -> Set.of(call.job(name).id())).or(() -> {
            List<JobEntry> all = call.allJobs();
            Set<Long> readable = all.stream()
                    .filter(job -> call.may(Viewer.Right.READ, job))
                    .map(JobEntry::id)
                    .collect(Collectors.toSet());
            return readable.size() == all.size() ? Optional.empty() : Optional.of(readable);
        });
    }
}

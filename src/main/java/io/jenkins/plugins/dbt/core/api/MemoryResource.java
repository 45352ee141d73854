package io.jenkins.plugins.dbt.core.api;

import io.jenkins.plugins.dbt.core.ledger.RunFilter;
import io.jenkins.plugins.dbt.core.ledger.RunOrder;
import io.jenkins.plugins.dbt.core.process.MemoryProfile;
import io.jenkins.plugins.dbt.core.run.Invocation;
import io.jenkins.plugins.dbt.core.run.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** {@code GET memory}: the memory of each job over time, for the newest runs that the same filters list. */
final class MemoryResource {
    static final List<Route> ROUTES = List.of(Route.get("memory", MemoryResource::chart));

    private static final int STEPS = 480;

    record Chart(Instant from, long stepMs, List<Series> series) {}

    /** For each step, the most memory that one of the job's runs used, and that run. */
    record Series(String job, List<Long> bytes, List<Long> runs) {
        static Series empty(String job) {
            return new Series(
                    job,
                    new ArrayList<>(Collections.nCopies(STEPS, 0L)),
                    new ArrayList<>(Collections.nCopies(STEPS, null)));
        }
    }

    private final Instant from;
    private final long stepMs;
    private final Instant now;

    private MemoryResource(Instant from, Instant to, Instant now) {
        this.from = from;
        this.now = now;
        stepMs = Math.max(0, Duration.between(from, to).toMillis()) / STEPS + 1;
    }

    static Chart chart(Call call) {
        RunFilter filter = RunListResource.filter(call, RunListResource.query(call));
        List<Run> page = call.ledger().search().page(filter, RunOrder.ID, false, 0, RunListResource.PAGE);
        Map<Long, Run> runs =
                RunListResource.readable(call, page).stream().collect(Collectors.toMap(Run::id, Function.identity()));
        Instant to = Objects.requireNonNullElse(filter.to(), call.now());
        MemoryResource chart = new MemoryResource(filter.from(), to, call.now());
        Map<String, Series> series = new TreeMap<>();
        for (Invocation invocation : call.ledger().invocations().of(runs.keySet())) {
            Instant start = invocation.startedAt();
            Long peak = invocation.peakMemoryBytes();
            if (start != null && peak != null) {
                String job = call.job(runs.get(invocation.runId()).jobId()).name();
                chart.draw(series.computeIfAbsent(job, Series::empty), invocation, start, peak);
            }
        }
        return new Chart(chart.from, chart.stepMs, List.copyOf(series.values()));
    }

    /** Each sample holds until the next. An invocation without a profile, such as a running one, is flat at its peak. */
    private void draw(Series series, Invocation invocation, Instant start, long peak) {
        List<MemoryProfile.Point> profile = invocation.memory().points();
        List<MemoryProfile.Point> points = profile.isEmpty() ? List.of(new MemoryProfile.Point(0, peak)) : profile;
        Instant end = Objects.requireNonNullElse(invocation.finishedAt(), now);
        for (int i = 0; i < points.size(); i++) {
            long bytes = points.get(i).bytes();
            Instant until =
                    i + 1 < points.size() ? start.plusMillis(points.get(i + 1).offsetMs()) : end;
            long first = Math.max(0, stepOf(start.plusMillis(points.get(i).offsetMs())));
            for (long step = first; step <= Math.min(STEPS - 1, stepOf(until)); step++) {
                if (bytes > series.bytes().get((int) step)) {
                    series.bytes().set((int) step, bytes);
                    series.runs().set((int) step, invocation.runId());
                }
            }
        }
    }

    private long stepOf(Instant time) {
        return Math.floorDiv(Duration.between(from, time).toMillis(), stepMs);
    }
}

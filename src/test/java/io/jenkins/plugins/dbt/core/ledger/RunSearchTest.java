package io.jenkins.plugins.dbt.core.ledger;

import static io.jenkins.plugins.dbt.core.engine.Rig.at;
import static org.assertj.core.api.Assertions.assertThat;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.command.Options;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.engine.WithRig;
import io.jenkins.plugins.dbt.core.run.NewRun;
import io.jenkins.plugins.dbt.core.run.Plan;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunSearchTest extends WithRig {
    private static final Set<RunStatus> ALL = EnumSet.allOf(RunStatus.class);

    private long add(long job, String queued, @CheckForNull String finished, String person) {
        NewRun run = NewRun.of(rig().ledger().jobs().get(job), RunTrigger.RUN_NOW, person, null);
        long id = rig().ledger().runs().enqueue(run, at(queued));
        if (finished != null) {
            rig().ledger().runs().finish(id, RunStatus.CANCELLED, "no", at(finished));
        }
        return id;
    }

    private List<Long> ids(RunFilter filter, RunOrder order, boolean ascending, int offset, int limit) {
        return rig().ledger().search().page(filter, order, ascending, offset, limit).stream()
                .map(Run::id)
                .toList();
    }

    @Test
    void aRunIsListedIfItWasQueuedOrFinishedInTheRangeOrIsUnfinished() {
        long job = rig().job("a", null);
        add(job, "01:00", "01:30", "before");
        long endsInside = add(job, "01:00", "02:30", "me");
        long startsInside = add(job, "02:30", "04:00", "me");
        add(job, "01:00", "04:00", "around");
        add(job, "03:30", "04:00", "after");
        long unfinished = add(job, "00:10", null, "me");

        assertThat(ids(new RunFilter(at("02:00"), at("03:00"), ALL, null, null, null), RunOrder.ID, true, 0, 10))
                .containsExactly(endsInside, startsInside, unfinished);
    }

    @ParameterizedTest
    @CsvSource({
        "ORDERS, 1",
        "100%, 2",
        "%, 2",
        "_, 0",
        "#1, 1",
        "abc1, 2",
        "bc1, 0",
        "x' OR 1=1 --, 0",
        "ORDERS-ü, 1",
        "ü[^]*, 1",
        "ü*, 0",
        "ü?, 0"
    })
    void aSearchTakesItsTextLiterally(String text, long found) {
        add(rig().job("shop/orders-Ü[^]*", null), "01:00", null, "me");
        rig().ledger().runs().setCommit(add(rig().job("b", null), "01:00", null, "100% ops"), "abc123");

        assertThat(ids(new RunFilter(at("00:00"), null, ALL, null, null, text), RunOrder.ID, true, 0, 10))
                .containsExactlyElementsOf(found == 0 ? List.of() : List.of(found));
    }

    @Test
    void theLongestSearchIsWithinSqlitesLimit() {
        add(rig().job("a", null), "01:00", null, "me");
        RunFilter filter = new RunFilter(at("00:00"), null, ALL, null, null, "ḁ".repeat(RunFilter.LONGEST_TEXT));

        assertThat(ids(filter, RunOrder.ID, true, 0, 10)).isEmpty();
    }

    /** Too many match to be sorted, each job for another reason, and one for none. */
    @Test
    void aLargeSearchByJobPassesOverNoJobWithAMatch() {
        Ledger ledger = rig().ledger();
        long named = add(rig().job("a-daily", null), "01:00", null, "me");
        add(rig().job("b", null), "01:00", null, "me");
        long caused = add(rig().job("c", null), "01:00", null, "daily load");
        long busy = rig().job("d", null, new Plan("dbt run -s daily", Options.NONE, false));
        ledger.change(() -> IntStream.range(0, 30_000).forEach(i -> add(busy, "01:00", null, "me")));

        assertThat(ids(new RunFilter(at("00:00"), null, ALL, null, null, "daily"), RunOrder.JOB, true, 0, 3))
                .containsExactly(named, caused, caused + 1);
    }

    /** Enough runs for each way of finding candidates, over many periods, some long and some unfinished. */
    @Test
    void everyPageIsThatOfAllMatchingRunsSorted() {
        List<Long> jobs = List.of(rig().job("c", null), rig().job("a", null), rig().job("b", null));
        Instant start = at("00:00");
        Random random = new Random(1);
        List<Run> runs = rig().ledger()
                .transaction(() -> IntStream.range(0, 32_000)
                        .mapToObj(i -> addAny(jobs.get(i % 3), start.plusSeconds(i * 10L), random))
                        .toList());
        Instant from = start.plusSeconds(10_000);
        Set<RunStatus> failed = Set.of(RunStatus.FAILED, RunStatus.QUEUED);
        for (RunFilter filter : List.of(
                new RunFilter(from, null, ALL, null, null, null),
                new RunFilter(from, from.plusSeconds(200_000), ALL, Set.copyOf(jobs.subList(0, 2)), null, null),
                new RunFilter(from, from.plusSeconds(30_000), failed, null, null, null),
                new RunFilter(from, null, failed, null, null, "ops"),
                new RunFilter(from, from.plusSeconds(200_000), ALL, null, null, "ops-1"))) {
            for (RunOrder order : RunOrder.values()) {
                List<Long> expected = new ArrayList<>(runs.stream()
                        .filter(run -> isListed(run, filter))
                        .sorted(Comparator.comparing(
                                        (Run run) -> sortKey(run, order, jobs),
                                        Comparator.nullsFirst(Comparator.<String>naturalOrder()))
                                .thenComparing(Run::id))
                        .map(Run::id)
                        .toList());
                assertThat(ids(filter, order, true, 700, 200)).as("%s", order).isEqualTo(expected.subList(700, 900));
                Collections.reverse(expected);
                assertThat(ids(filter, order, false, 0, 900)).as("%s", order).isEqualTo(expected.subList(0, 900));
            }
        }
    }

    private Run addAny(long job, Instant queued, Random random) {
        Window window = new Window(null, queued.minusSeconds(random.nextInt(100_000)));
        NewRun run = NewRun.of(rig().ledger().jobs().get(job), RunTrigger.RERUN, "ops-" + random.nextInt(5), window);
        long id = rig().ledger().runs().enqueue(run, queued);
        rig().ledger().runs().setCommit(id, Integer.toHexString(random.nextInt(4000)));
        if (random.nextInt(100) > 0) {
            Instant end = queued.plusSeconds(random.nextInt(random.nextInt(10) == 0 ? 200_000 : 60));
            rig().ledger().runs().finish(id, random.nextBoolean() ? RunStatus.FAILED : RunStatus.SKIPPED, "no", end);
        }
        return rig().ledger().find().existing(id);
    }

    private static boolean isListed(Run run, RunFilter filter) {
        Instant to = Objects.requireNonNullElse(filter.to(), Instant.MAX);
        boolean inRange = Stream.of(run.queuedAt(), run.finishedAt())
                .anyMatch(time -> time == null || !time.isBefore(filter.from()) && !time.isAfter(to));
        return inRange
                && filter.statuses().contains(run.status())
                && Stream.ofNullable(filter.jobIds()).allMatch(ids -> ids.contains(run.jobId()))
                && Stream.ofNullable(filter.text()).allMatch(String.valueOf(run.triggeredBy())::contains);
    }

    /** Null where all the runs have the same value. */
    @CheckForNull
    private static String sortKey(Run run, RunOrder order, List<Long> jobs) {
        return switch (order) {
            case STARTED -> String.valueOf(run.queuedAt());
            case SCHEDULED_FOR -> String.valueOf(run.slot());
            case JOB -> List.of("c", "a", "b").get(jobs.indexOf(run.jobId()));
            case STATUS -> run.status().word();
            case COMMIT -> run.commit();
            default -> null;
        };
    }
}

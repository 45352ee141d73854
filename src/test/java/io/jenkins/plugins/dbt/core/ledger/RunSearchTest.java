package io.jenkins.plugins.dbt.core.ledger;

import static io.jenkins.plugins.dbt.core.engine.Rig.at;
import static org.assertj.core.api.Assertions.assertThat;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.engine.WithRig;
import io.jenkins.plugins.dbt.core.run.NewRun;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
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
    @CsvSource({"ORDERS, 1", "100%, 2", "%, 2", "_, 0", "#1, 1", "abc1, 2", "bc1, 0", "x' OR 1=1 --, 0"})
    void aSearchTakesItsTextLiterally(String text, long found) {
        add(rig().job("shop/orders", null), "01:00", null, "me");
        rig().ledger().runs().setCommit(add(rig().job("b", null), "01:00", null, "100% ops"), "abc123");

        assertThat(ids(new RunFilter(at("00:00"), null, ALL, null, null, text), RunOrder.ID, true, 0, 10))
                .containsExactlyElementsOf(found == 0 ? List.of() : List.of(found));
    }

    /** Above 10,000 runs the search walks a sorted index, and below it sorts. Both must give the same pages. */
    @Test
    void bothWaysOfSortingCoverTheWholeRangeAlike() {
        List<Long> jobs = List.of(rig().job("c", null), rig().job("a", null), rig().job("b", null));
        rig().ledger()
                .change(() -> IntStream.range(0, 10_500).forEach(i -> {
                    long id = add(jobs.get(i % 3), "01:%02d".formatted(i * 7 % 60), "02:00", "me");
                    rig().ledger().runs().setCommit(id, Integer.toHexString(i * 7919 % 4001));
                }));
        RunFilter walked = new RunFilter(at("00:00"), null, ALL, Set.copyOf(jobs), null, null);
        RunFilter sorted = new RunFilter(at("00:00"), null, ALL, null, null, "me");

        for (RunOrder order : RunOrder.values()) {
            for (boolean ascending : List.of(true, false)) {
                assertThat(ids(walked, order, ascending, 3490, 20))
                        .as(order.word())
                        .hasSize(20)
                        .isEqualTo(ids(sorted, order, ascending, 3490, 20));
            }
        }
        assertThat(ids(walked, RunOrder.JOB, true, 0, 2)).containsExactly(2L, 5L);
        assertThat(ids(walked, RunOrder.STARTED, true, 0, 2)).containsExactly(1L, 61L);
    }
}

package io.jenkins.plugins.dbt.core.engine;

import static io.jenkins.plugins.dbt.core.engine.Rig.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.dbt.core.run.RunStatus;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackfillerTest extends WithRig {

    private Backfiller.Range range(String from, String to, Backfiller.Reprocess reprocess) {
        return new Backfiller.Range(rig().job("a", "0 * * * *"), at(from), at(to), reprocess);
    }

    @ParameterizedTest
    @CsvSource({"NONE, 00 03", "FAILED, 00 02 03", "COMPLETED, 00 01 02 03"})
    void reprocessingChoosesAmongPastSlotsAndNeverDoublesAWaitingOne(Backfiller.Reprocess reprocess, String hours) {
        Backfiller.Range range = range("00:00", "05:00", reprocess);
        rig().runUntil("04:10");
        rig().build(BuildEnd.SUCCESS);
        rig().build(BuildEnd.failed("no"));
        engine().stopper().skip(rig().queue(), "me");

        Backfiller.Choice choice = engine().backfiller().start(range, "me");

        assertThat(choice.slots())
                .containsExactlyElementsOf(Stream.of(hours.split(" "))
                        .map(hour -> at(hour + ":00"))
                        .toList());
        assertThat(choice.passedOver()).isEqualTo(5 - choice.slots().size());
        assertThat(engine().backfiller().start(range, "me").slots()).isEmpty();
    }

    @Test
    void adjacentSlotsLeaveNoGapAndOneCallCancelsTheRest() {
        Backfiller.Choice choice = engine().backfiller()
                .start(range("2026-05-01T00:00:00Z", "2026-05-01T05:00:00Z", Backfiller.Reprocess.NONE), "me");
        rig().build(BuildEnd.SUCCESS);
        long running = rig().start();

        engine().stopper().cancelBackfill(Objects.requireNonNull(choice.id()), "me");

        assertThat(rig().runs())
                .allMatch(run -> run.slotStart().plusSeconds(3600).equals(run.slot()));
        assertThat(rig().runs(RunStatus.CANCELLED)).hasSize(3);
        assertThat(rig().interrupted()).containsExactly(running);
    }

    @ParameterizedTest
    @CsvSource({
        "00:00, 01:01, 2027-01-02T01:00:00Z is in the future",
        "2025-01-01T00:00:00Z, 00:00, more than 10",
        "00:00, 00:00, The range is empty"
    })
    void aBadRangeIsRefusedWithItsCause(String from, String to, String cause) {
        Backfiller.Range range = range(from, to, Backfiller.Reprocess.NONE);

        assertThatThrownBy(() -> engine().backfiller().start(range, "me")).hasMessageContaining(cause);
        assertThat(rig().runs(RunStatus.QUEUED)).isEmpty();
    }

    @Test
    void retentionKeepsTheLastSuccessAndKeptBuildsAndRemembersWhichSlotsSucceeded() {
        Backfiller.Range range = range("01:00", "09:00", Backfiller.Reprocess.FAILED);
        rig().runUntil("08:00");
        List<Long> ids = IntStream.rangeClosed(1, 8)
                .mapToObj(hour -> rig().build(hour == 4 || hour == 8 ? BuildEnd.failed("no") : BuildEnd.SUCCESS))
                .toList();
        rig().keepForever(ids.get(4));
        rig().jumpTo("08:50");

        assertThat(engine().retention().removeOlderThan(Duration.ofHours(1))).isZero();
        assertThat(engine().retention().removeOlderThan(Duration.ofMinutes(30))).isEqualTo(6);

        assertThat(rig().story())
                .containsExactly("05:00 schedule success", "07:00 schedule success", "09:00 schedule scheduled");
        assertThat(engine().backfiller().preview(range).slots()).containsExactly(at("04:00"), at("08:00"));
    }
}

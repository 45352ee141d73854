package io.jenkins.plugins.dbt.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import io.jenkins.plugins.dbt.core.schedule.CatchUp;
import io.jenkins.plugins.dbt.core.schedule.Overlap;
import io.jenkins.plugins.dbt.core.schedule.Schedule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Whatever happens to a job, each of its slots has one first run, and Jenkins has one run of it at a time. */
class SlotPropertyTest {
    private static final String CRON = "*/10 * * * *";

    enum Event {
        WAIT,
        SLEEP_LONG,
        CLOCK_BACK,
        CRASH,
        START,
        FINISH,
        PAUSE,
        RESUME,
        SKIP_NEWEST,
        RUN_NOW,
        CHANGE_POLICY
    }

    @Provide
    Arbitrary<List<Event>> histories() {
        return Arbitraries.of(Event.class).list().ofMinSize(10).ofMaxSize(40);
    }

    @Property(tries = 20, seed = "20270102")
    void everySlotHasExactlyOneFirstRun(@ForAll("histories") List<Event> history) throws IOException {
        Path folder = Files.createTempDirectory(Files.createDirectories(Path.of("target/tmp")), "slots");
        try (Rig rig = new Rig(folder)) {
            Instant born = rig.now();
            Instant latest = born;
            long job = rig.job("a", CRON);
            for (int i = 0; i < history.size(); i++) {
                apply(history.get(i), i, rig, job);
                latest = rig.now().isAfter(latest) ? rig.now() : latest;
                assertThat(rig.queue().size() + rig.runs(RunStatus.RUNNING).size())
                        .isLessThanOrEqualTo(1);
            }
            rig.restartAt(latest.toString());
            rig.drain();

            Instant end = latest;
            assertThat(rig.runs().stream()
                            .filter(run -> run.trigger() != RunTrigger.RUN_NOW
                                    && !run.slot().isAfter(end)))
                    .allMatch(run -> run.status().isFinished())
                    .allMatch(run -> run.status() != RunStatus.SKIPPED || run.reason() != null)
                    .extracting(Run::slot)
                    .containsExactlyInAnyOrderElementsOf(Stream.iterate(
                                    born.plusSeconds(600), slot -> !slot.isAfter(end), slot -> slot.plusSeconds(600))
                            .toList());
        }
    }

    private static void apply(Event event, int step, Rig rig, long job) {
        Engine engine = rig.engine();
        switch (event) {
            case WAIT -> rig.runUntil(rig.now().plusSeconds(660).toString());
            case SLEEP_LONG -> rig.jumpTo(rig.now().plus(Duration.ofHours(10)).toString());
            case CLOCK_BACK -> rig.jumpTo(rig.now().minusSeconds(1500).toString());
            case CRASH -> rig.restartAt(rig.now().plusSeconds(1900).toString());
            case START -> rig.queue().forEach(id -> rig.start());
            case FINISH ->
                rig.runs(RunStatus.RUNNING).forEach(run -> engine.lifecycle().finish(run.id(), BuildEnd.SUCCESS));
            case PAUSE -> engine.jobs().pause(job, "ops");
            case RESUME -> engine.jobs().resume(job);
            case SKIP_NEWEST ->
                rig.runs().stream()
                        .filter(run -> Refusals.ofSkip(run).isEmpty() && run.trigger() != RunTrigger.RUN_NOW)
                        .reduce((older, newer) -> newer)
                        .ifPresent(run -> engine.stopper().skip(List.of(run.id()), "ops"));
            case RUN_NOW -> engine.starter().runNow(job, false, "ops");
            case CHANGE_POLICY ->
                rig.job(
                        "a",
                        new Schedule(CRON, "UTC", CatchUp.values()[step % 3], Overlap.values()[step % 2]),
                        Rig.BUILD);
        }
    }
}

package io.jenkins.plugins.dbt.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.command.Options;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.ledger.RunFilter;
import io.jenkins.plugins.dbt.core.ledger.RunOrder;
import io.jenkins.plugins.dbt.core.process.MemoryProfile;
import io.jenkins.plugins.dbt.core.run.Invocation;
import io.jenkins.plugins.dbt.core.run.JobDefinition;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.Plan;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.schedule.CatchUp;
import io.jenkins.plugins.dbt.core.schedule.Overlap;
import io.jenkins.plugins.dbt.core.schedule.Schedule;
import io.jenkins.plugins.dbt.core.work.InvocationRecorder;
import io.jenkins.plugins.dbt.testing.TestClock;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A real engine and ledger on a clock that stands still, with builds that a test starts and ends by hand. */
public final class Rig implements Builds, AutoCloseable {
    public static final Plan BUILD = new Plan("dbt build", Options.NONE, false);

    private final TestClock clock = TestClock.standingAt("2027-01-02T00:30:00Z");
    private final List<Long> queue = new ArrayList<>();
    private final List<Long> interrupted = new ArrayList<>();
    private final Set<Long> keptForever = new HashSet<>();
    private final Path folder;
    private Engine engine;

    public Rig(Path folder) {
        this.folder = folder;
        engine = new Engine(Ledger.open(folder), this, clock, Runnable::run);
    }

    public Engine engine() {
        return engine;
    }

    public Ledger ledger() {
        return engine.ledger();
    }

    public Instant now() {
        return clock.instant();
    }

    /** A time such as {@code 03:00} on the first day, or a whole instant. */
    public static Instant at(String time) {
        return Instant.parse(time.endsWith("Z") ? time : "2027-01-02T" + time + ":00Z");
    }

    /** Lets the time pass with the engine awake, ticking each minute. */
    public void runUntil(String time) {
        while (now().isBefore(at(time))) {
            jumpTo(now().plusSeconds(60).toString());
        }
    }

    public void jumpTo(String time) {
        clock.set(at(time).toString());
        engine.tick();
    }

    /** Loses the queue and all builds, as a crash does. */
    public void restartAt(String time) {
        close();
        clock.set(at(time).toString());
        queue.clear();
        engine = new Engine(Ledger.open(folder), this, clock, Runnable::run);
        for (Run run : ledger().find().handedOrRunning()) {
            engine.lifecycle().lostInQueue(run.id());
            engine.lifecycle().finish(run.id(), BuildEnd.LOST);
        }
        engine.tick();
    }

    public long job(String name, @CheckForNull String cron) {
        return job(name, cron == null ? null : new Schedule(cron, "UTC", CatchUp.ALL, Overlap.QUEUE), BUILD);
    }

    public long job(String name, @CheckForNull Schedule schedule, @CheckForNull Plan plan) {
        return engine.jobs()
                .define(new JobDefinition(name, name, schedule, plan, null, false))
                .id();
    }

    public Run run(long id) {
        return ledger().find().existing(id);
    }

    /** All runs, by id. */
    public List<Run> runs() {
        RunFilter all = new RunFilter(Instant.EPOCH, null, EnumSet.allOf(RunStatus.class), null, null, null);
        return ledger().search().page(all, RunOrder.ID, true, 0, Integer.MAX_VALUE);
    }

    public List<Run> runs(RunStatus status) {
        return runs().stream().filter(run -> run.status() == status).toList();
    }

    /** All runs in slot order, each like {@code 03:00 schedule success}. */
    public List<String> story() {
        return runs().stream()
                .sorted(Comparator.comparing(Run::slot, Comparator.nullsLast(Comparator.naturalOrder())))
                .map(run -> (run.slot() == null ? "-" : run.slot().toString().substring(11, 16)) + " "
                        + run.trigger().word() + " " + run.status().word())
                .toList();
    }

    public List<Long> queue() {
        return List.copyOf(queue);
    }

    public List<Long> interrupted() {
        return List.copyOf(interrupted);
    }

    public void keepForever(long runId) {
        keptForever.add(runId);
    }

    /** Starts the build at the head of the queue. */
    public long start() {
        long id = queue.remove(0);
        assertThat(engine.lifecycle().start(id, (int) id, Map.of(), now())).isTrue();
        return id;
    }

    public long build(BuildEnd end) {
        long id = start();
        engine.lifecycle().finish(id, end);
        return id;
    }

    /** Builds whatever is queued, with success, and gives the slots in the order in which they ran. */
    public List<Instant> drain() {
        List<Instant> slots = new ArrayList<>();
        while (!queue.isEmpty()) {
            slots.add(run(build(BuildEnd.SUCCESS)).slot());
        }
        return slots;
    }

    /** Stores an invocation of a running run, which takes from now until the given time. */
    public void invoke(long runId, String task, String until, InvocationResult.Status status, NodeResult... nodes) {
        Invocation invocation = ledger().invocations().open(runId, task, "dbt " + task);
        InvocationRecorder recorder = new InvocationRecorder(ledger(), clock, invocation, text -> {});
        recorder.started();
        clock.set(at(until).toString());
        recorder.finished();
        String error = status == InvocationResult.Status.FAILED ? task + " broke" : null;
        recorder.close(new InvocationResult(
                status, 0, error, List.of(nodes), true, "1.11.7", 1000L, MemoryProfile.EMPTY, null, null, List.of()));
    }

    public static InvocationResult successWith(List<String> artifacts) {
        return new InvocationResult(
                InvocationResult.Status.SUCCESS,
                0,
                null,
                List.of(),
                true,
                null,
                null,
                MemoryProfile.EMPTY,
                null,
                null,
                artifacts);
    }

    public static NodeResult node(String id, String status, @CheckForNull Long rows) {
        return new NodeResult(id, status, null, null, rows, null, null, null, null);
    }

    @Override
    public Map<Long, String> submit(Map<Run, JobEntry> runs) {
        runs.keySet().forEach(run -> queue.add(run.id()));
        return Map.of();
    }

    @Override
    public void withdraw(Run run) {
        queue.remove(run.id());
    }

    @Override
    public void interrupt(JobEntry job, Run run) {
        interrupted.add(run.id());
    }

    @Override
    public boolean discard(JobEntry job, Run run) {
        return !keptForever.contains(run.id());
    }

    @Override
    public void close() {
        ledger().close();
    }
}

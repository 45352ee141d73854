package io.jenkins.plugins.dbt.core.sharing;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.host.Host;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.process.DebugReport;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * What the jobs of each dbt project build, and have built. It is kept in memory only, and so errs on the safe side
 * after a restart or a crash: each job then runs alone once, and builds all its models.
 */
public final class SharedModels {
    /** What a job's selection depends on. */
    record Version(@CheckForNull Long planId, @CheckForNull String commit, String setting) {
        static Version of(Run run, String setting) {
            return new Version(run.planId(), run.commit(), setting);
        }
    }

    /** Something that was found out about a job, and holds for one version of it. */
    record Learnt<T>(Version version, T fact) {}

    /** The maps are by job. */
    record Memory(
            BuiltModels built, Map<Long, Learnt<Set<String>>> models, Map<Long, Learnt<DebugReport.Reach>> reaches) {
        Memory() {
            this(new BuiltModels(), new ConcurrentHashMap<>(), new ConcurrentHashMap<>());
        }
    }

    private final Ledger ledger;
    private final Map<Long, Memory> projects = new ConcurrentHashMap<>();

    public SharedModels(Ledger ledger) {
        this.ledger = ledger;
    }

    /**
     * For a run that has not checked out yet, which most likely builds what the job built last. The supplier reads no
     * ledger, so a queue may ask it again and again.
     */
    public Supplier<Optional<Footprint>> expectation(long runId) {
        Run run = ledger.find().run(runId).orElse(null);
        if (run == null) {
            return Optional::empty;
        }
        Optional<Long> project = projectOf(run);
        Predicate<Version> current = version -> Objects.equals(version.planId(), run.planId())
                && (run.commit() == null || Objects.equals(version.commit(), run.commit()));
        return () -> project.map(id -> footprint(id, run, current));
    }

    /**
     * For a run that has checked out. Empty outside a project.
     *
     * @param setting a digest of what else decides how the job's dbt behaves, such as its connection
     */
    public Optional<Footprint> footprint(long runId, String setting) {
        Run run = ledger.find().existing(runId);
        return projectOf(run).map(id -> footprint(id, run, Version.of(run, setting)::equals));
    }

    private Footprint footprint(long projectId, Run run, Predicate<Version> current) {
        return new Footprint(
                projectId,
                Optional.ofNullable(memory(projectId).models().get(run.jobId()))
                        .filter(learnt -> current.test(learnt.version()))
                        .map(Learnt::fact)
                        .orElse(null));
    }

    /**
     * Why a run should wait for another job that shares its models and has yet to reach its slot. A table holds one
     * slot's result at a time, so jobs build it once only if they go through their slots in step. A run waits only
     * for one of an earlier slot, which rules out a circle.
     */
    Optional<String> laggard(long runId) {
        Run run = ledger.find().run(runId).filter(SharedModels::mayShare).orElse(null);
        Map<Long, Learnt<Set<String>>> known = Optional.ofNullable(run)
                .flatMap(this::memoryOf)
                .map(Memory::models)
                .orElse(Map.of());
        Learnt<Set<String>> own = run == null ? null : known.get(run.jobId());
        if (own == null) {
            return Optional.empty();
        }
        Instant slot = run.window().orElseThrow().end();
        return known.entrySet().stream()
                .filter(other -> other.getKey() != run.jobId())
                .filter(other -> other.getValue()
                        .version()
                        .setting()
                        .equals(own.version().setting()))
                .filter(other -> !Collections.disjoint(other.getValue().fact(), own.fact()))
                .map(Map.Entry::getKey)
                .filter(jobId -> ledger.find()
                        .statusesBySlot(jobId, slot, slot.plusMillis(1))
                        .getOrDefault(slot, List.of())
                        .contains(RunStatus.QUEUED))
                .flatMap(jobId -> ledger.find().front(jobId).stream())
                .filter(front ->
                        mayShare(front) && front.window().orElseThrow().end().isBefore(slot))
                .findFirst()
                .map(front -> Texts.text("sharing.waiting.earlierSlot", front.id()));
    }

    /** Whoever asks for a slot again, or for a run of their own, wants the models built. */
    static boolean mayShare(Run run) {
        return switch (run.trigger()) {
            case RERUN, RETRY, RUN_NOW, MANUAL, JENKINS -> false;
            default -> true;
        };
    }

    /** Call it when a project is deleted. */
    public void forget(long projectId) {
        projects.remove(projectId);
    }

    /**
     * A started run's part in its project. Empty outside one.
     *
     * @param plan all the run's commands, or none where its own steps decide
     * @param setting as for {@link #footprint}
     */
    public Optional<Sharing> partOf(
            Run run, Host host, List<DbtCommand> plan, String setting, Consumer<String> console) {
        return memoryOf(run).map(memory -> new Sharing(ledger, host, run, memory, plan, setting, console));
    }

    Optional<Memory> memoryOf(Run run) {
        return projectOf(run).map(this::memory);
    }

    private Optional<Long> projectOf(Run run) {
        return Optional.ofNullable(ledger.transformations().of(run.jobId()).projectId());
    }

    private Memory memory(long projectId) {
        return projects.computeIfAbsent(projectId, id -> new Memory());
    }
}

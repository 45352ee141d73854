package io.jenkins.plugins.dbt.job;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.Extension;
import hudson.ExtensionList;
import hudson.model.Computer;
import hudson.model.ComputerSet;
import hudson.model.Executor;
import hudson.model.Label;
import hudson.model.Node;
import hudson.model.PeriodicWork;
import hudson.model.Queue;
import hudson.model.queue.CauseOfBlockage;
import hudson.model.queue.QueueListener;
import hudson.model.queue.QueueTaskDispatcher;
import hudson.slaves.AbstractCloudSlave;
import hudson.slaves.EphemeralNode;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.invocation.ParseAhead;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.errand.Errands;
import io.jenkins.plugins.dbt.service.DbtService;
import io.jenkins.plugins.dbt.service.Jobs;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import jenkins.model.Jenkins;
import jenkins.util.SystemProperties;

/** Starts a {@link Preparation} shortly before each slot where an executor is idle, and ends it for any real work. */
@Extension
public final class Preparations extends PeriodicWork {
    private static final Duration PERIOD = Duration.ofSeconds(3);
    private static final Duration USUAL_LEAD = Duration.ofSeconds(90);
    private static final Duration SHORTEST_LEAD = Duration.ofSeconds(5);
    private static final Duration RETRY = Duration.ofMinutes(30);
    private static final Duration MEMORY = Duration.ofDays(8);
    private static final int MOST_AT_ONCE = 4;

    /** By a job's full name, its latest within {@link #MEMORY}, which says how long the next will take. */
    private final Map<String, Preparation> latest = new ConcurrentHashMap<>();

    /** Those that wait or run, and some that have just ended. */
    private final List<Preparation> underWay = new CopyOnWriteArrayList<>();

    private static Preparations get() {
        return ExtensionList.lookupSingleton(Preparations.class);
    }

    /** For the log of a slot's run. Empty if dbt's cache was made, as the invocation then says what became of it. */
    static Optional<String> whyNotPrepared(DbtJob job, Window window) {
        if (commandOf(job).isEmpty()) {
            return Optional.empty();
        }
        Preparation last = get().latest.get(job.getFullName());
        return last != null && last.window().equals(window)
                ? last.whyNot()
                : Optional.of(obstacle(job).orElseGet(Messages::Preparations_NoRoom));
    }

    @Override
    public long getRecurrencePeriod() {
        return PERIOD.toMillis();
    }

    @Override
    protected void doRun() {
        underWay.removeIf(preparation -> preparation.hasEnded() && !preparation.isInWorkspace());
        if (!underWay.isEmpty()) {
            Queue.withLock(this::giveWay);
        }
        boolean room = underWay.size() < MOST_AT_ONCE && new ComputerSet().getIdleExecutors() > 0;
        if (room && DbtService.get().isReady() && !Jenkins.get().isQuietingDown()) {
            startDue(DbtService.engine().ledger(), DbtService.engine().clock().instant());
        }
    }

    private void giveWay() {
        Jenkins.get().getQueue().getBuildableItems().forEach(this::makeRoomFor);
        underWay.stream()
                .filter(preparation -> preparation.hasGivenWay() && !preparation.isInWorkspace())
                .forEach(preparation -> Errands.stop(preparation.key()));
    }

    private void startDue(Ledger ledger, Instant now) {
        latest.values().removeIf(last -> last.window().end().plus(MEMORY).isBefore(now));
        Duration longest = latest.values().stream()
                .map(last -> lead(last.took()))
                .max(Duration::compareTo)
                .orElse(USUAL_LEAD);
        for (JobEntry entry : ledger.jobs().due(now.plus(longest))) {
            if (underWay.size() < MOST_AT_ONCE && Jobs.find(entry).orElse(null) instanceof DbtJob job) {
                ledger.find().withStatus(entry.id(), RunStatus.SCHEDULED).stream()
                        .flatMap(run -> run.window().stream())
                        .filter(window -> isDue(latest.get(entry.name()), window, now))
                        .forEach(window -> start(job, window));
            }
        }
    }

    private static Duration lead(Duration took) {
        return Collections.max(List.of(USUAL_LEAD, took.multipliedBy(2)));
    }

    /** One that could not end in time, by the last one's measure, is tried only now and then. */
    private static boolean isDue(@CheckForNull Preparation last, Window window, Instant now) {
        if (last != null && (!last.hasEnded() || last.window().equals(window))) {
            return false;
        }
        Duration took = last == null ? Duration.ZERO : last.took();
        boolean recent = last != null && last.window().end().plus(RETRY).isAfter(now);
        Duration left = Duration.between(now, window.end());
        return left.compareTo(lead(took)) <= 0
                && left.compareTo(recent ? took.plus(SHORTEST_LEAD) : SHORTEST_LEAD) >= 0;
    }

    private void start(DbtJob job, Window window) {
        Node node = job.getLastBuiltOn();
        Optional<DbtCommand> command = commandOf(job);
        if (node == null || command.isEmpty() || obstacle(job).isPresent()) {
            return;
        }
        Queue.withLock(() -> {
            Queue queue = Jenkins.get().getQueue();
            long promised = underWay.stream()
                    .filter(other -> other.node() == node && !other.hasEnded() && !other.isInWorkspace())
                    .count();
            boolean wanted = queue.getBuildableItems().stream().anyMatch(item -> wants(item, node));
            // One stays idle, since a fetch cannot give way.
            if (idleExecutors(node) > promised + 1 && !wanted && !isBusy(job)) {
                Preparation preparation = new Preparation(job, node, command.get(), window);
                latest.put(job.getFullName(), preparation);
                underWay.add(preparation);
                Errands.offer(preparation);
            }
        });
    }

    /** A build that an executor has taken, and has not made yet, is neither building nor in the queue. */
    private static boolean isBusy(DbtJob job) {
        return job.isBuilding()
                || job.isInQueue()
                || Stream.of(Jenkins.get().getComputers())
                        .flatMap(computer -> computer.getExecutors().stream())
                        .map(Executor::getCurrentWorkUnit)
                        .anyMatch(unit -> unit != null && unit.work == job);
    }

    /** Empty for SQL, and for a plan that cannot run. */
    private static Optional<DbtCommand> commandOf(DbtJob job) {
        try {
            return ParseAhead.firstToParse(job.plan().steps());
        } catch (BadInputException e) {
            return Optional.empty();
        }
    }

    private static Optional<String> obstacle(DbtJob job) {
        Node node = job.getLastBuiltOn();
        Label label = job.getAssignedLabel();
        if (SystemProperties.getBoolean(Preparations.class.getName() + ".disabled")) {
            return Optional.of(Messages.Preparations_Disabled());
        }
        if (job.getCustomWorkspace() != null) {
            return Optional.of(Messages.Preparations_CustomWorkspace());
        }
        boolean lasting = node != null && !(node instanceof AbstractCloudSlave || node instanceof EphemeralNode);
        return lasting && (label == null ? node.getMode() == Node.Mode.NORMAL : label.contains(node))
                ? Optional.empty()
                : Optional.of(Messages.Preparations_NoAgent());
    }

    private void makeRoomFor(Queue.BuildableItem item) {
        underWay.stream()
                .filter(preparation -> idleExecutors(preparation.node()) == 0 && wants(item, preparation.node()))
                .forEach(Preparation::giveWay);
    }

    private static boolean wants(Queue.BuildableItem item, Node node) {
        return !(item.task instanceof Queue.FlyweightTask) && node.canTake(item) == null;
    }

    private static int idleExecutors(Node node) {
        Computer computer = node.toComputer();
        return computer == null || computer.isOffline() || !computer.isAcceptingTasks() ? 0 : computer.countIdle();
    }

    /** Tells of work that has come, without the delay of the next round. */
    @Extension
    public static final class Arrivals extends QueueListener {
        @Override
        public void onEnterWaiting(Queue.WaitingItem item) {
            get().underWay.stream()
                    .filter(preparation -> preparation.job() == item.task)
                    .forEach(Preparation::giveWay);
        }

        @Override
        public void onEnterBuildable(Queue.BuildableItem item) {
            get().makeRoomFor(item);
        }
    }

    /** Holds a build back for the moment that its preparation needs to leave the workspace. */
    @Extension
    public static final class Gate extends QueueTaskDispatcher {
        @CheckForNull
        @Override
        public CauseOfBlockage canRun(Queue.Item item) {
            return get().underWay.stream().anyMatch(it -> it.job() == item.task && it.isInWorkspace())
                    ? CauseOfBlockage.fromMessage(Messages._Preparations_Leaving())
                    : null;
        }
    }
}

package io.jenkins.plugins.dbt.core.work;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.host.Host;
import io.jenkins.plugins.dbt.core.host.Masker;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.invocation.Request;
import io.jenkins.plugins.dbt.core.invocation.SqlTask;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.run.Invocation;
import io.jenkins.plugins.dbt.core.run.Plan;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.sharing.SharedModels;
import io.jenkins.plugins.dbt.core.sharing.Sharing;
import io.jenkins.plugins.dbt.core.sql.Sql;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The one way in which a run invokes dbt, whether for a dbt job, a build step or {@code dbtRun}. */
public final class RunInvoker {
    private static final String SQL_TASK = "sql";

    private final Ledger ledger;
    private final Clock clock;
    private final SharedModels shared;
    private final DatabaseFiles files;
    private final long runId;
    private final Host host;
    private final Consumer<String> console;

    public RunInvoker(
            Ledger ledger,
            Clock clock,
            SharedModels shared,
            DatabaseFiles files,
            long runId,
            Host host,
            Consumer<String> console) {
        this.ledger = ledger;
        this.clock = clock;
        this.shared = shared;
        this.files = files;
        this.runId = runId;
        this.host = host;
        this.console = console;
    }

    /**
     * Runs the commands or statements of the run's plan in order, up to the first that does not succeed.
     *
     * @param variables expands the variable references in a value
     * @param setting as for {@link SharedModels#footprint}
     * @return the result of the last command that ran
     */
    public InvocationResult runPlan(Workspace workspace, UnaryOperator<String> variables, String setting, int lane)
            throws IOException {
        Run run = ledger.find().existing(runId);
        Plan plan = ledger.plans().find(run.planId()).orElseThrow();
        List<DbtCommand> steps = plan.steps();
        Optional<Sharing> sharing = shared.partOf(run, host, steps, setting, console);
        Window window = run.window().orElse(null);
        Sql sql = plan.sql();
        if (sql != null) {
            return runSql(
                    sql, workspace, new Request(plan.context().expand(variables), window, false, null, lane), sharing);
        }
        InvocationResult result = InvocationResult.withoutDbt(InvocationResult.Status.SUCCESS, null);
        for (int i = 0; i < steps.size() && result.status() == InvocationResult.Status.SUCCESS; i++) {
            Request request = new Request(
                    steps.get(i).withoutVarsBeyond(window).expand(variables), window, plan.eventTime(), null, lane);
            result = invoke("command " + (i + 1), workspace, request, sharing);
        }
        if (result.status() == InvocationResult.Status.SUCCESS) {
            sharing.ifPresent(part -> part.completed(workspace));
        }
        return result;
    }

    /**
     * Runs one command and records it. In a retry, only what the earlier runs left undone is run. Interrupting the
     * thread stops dbt.
     *
     * @param task the same for each attempt at the same work, in this run and in its retries
     */
    public InvocationResult invoke(String task, Workspace workspace, Request request) throws IOException {
        Run run = ledger.find().existing(runId);
        return invoke(task, workspace, request, shared.partOf(run, host, List.of(), "", console));
    }

    private InvocationResult invoke(String task, Workspace workspace, Request request, Optional<Sharing> sharing)
            throws IOException {
        String command = display(request.command(), workspace.masker());
        return unlessDone(task, command, (run, earlier, use) -> {
            Set<String> doneNodes =
                    request.command().canRetry() ? earlier.doneNodes(ledger).orElse(null) : null;
            if (doneNodes == null && sharing.isPresent()) {
                doneNodes = sharing.get().doneNodes(workspace, request).orElse(null);
            }
            Request rest =
                    new Request(request.command(), request.window(), request.eventTime(), doneNodes, request.lane());
            // Such a job never asked for slots, and should not be slower than with a shell step because of them.
            boolean unscheduledSteps =
                    run.planId() == null && ledger.jobs().get(run.jobId()).schedule() == null;
            InvocationRecorder recorder = open(task, command, request, use);
            sharing.ifPresent(part -> recorder.onLeftOut(part::leftOut));
            try {
                InvocationResult result = recorder.record(host, workspace, dbt -> dbt.invoke(rest, unscheduledSteps));
                sharing.ifPresent(part -> part.record(workspace, request, result));
                return result;
            } catch (IOException e) {
                sharing.ifPresent(Sharing::forgetBuilt);
                throw e;
            }
        });
    }

    /**
     * A script may change any table, so its job never shows which models it touches, and runs alone in its project. So
     * does that of a history table on DuckDB, whose file takes one process.
     */
    private InvocationResult runSql(Sql sql, Workspace workspace, Request request, Optional<Sharing> sharing)
            throws IOException {
        String command = workspace.masker().mask(sql.summary());
        return unlessDone(SQL_TASK, command, (run, earlier, use) -> {
            if (sql.history() == null) {
                sharing.ifPresent(Sharing::forgetBuilt);
            }
            SqlTask task = SqlTask.of(sql, earlier.doneNodes(ledger).orElse(Set.of()));
            InvocationResult result =
                    open(SQL_TASK, command, request, use).record(host, workspace, dbt -> dbt.invoke(request, task));
            if (sql.history() != null && !use.mayBeOnFile()) {
                sharing.ifPresent(part -> part.completed(workspace));
            }
            return result;
        });
    }

    private InvocationResult unlessDone(String task, String command, Attempt attempt) throws IOException {
        Run run = ledger.find().existing(runId);
        if (run.stop() != null || run.status() != RunStatus.RUNNING) {
            return InvocationResult.withoutDbt(InvocationResult.Status.STOPPED, null);
        }
        EarlierAttempts earlier = EarlierAttempts.of(ledger, run, task);
        Optional<Long> done = earlier.succeededIn();
        if (done.isPresent()) {
            console.accept(Texts.text("work.alreadySucceeded", command, done.get()) + "\n");
            return InvocationResult.withoutDbt(InvocationResult.Status.SUCCESS, null);
        }
        try (DatabaseFiles.Use use = files.use()) {
            return attempt.make(run, earlier, use);
        } catch (InterruptedException e) {
            return InvocationResult.withoutDbt(InvocationResult.Status.STOPPED, null);
        }
    }

    private InvocationRecorder open(String task, String command, Request request, DatabaseFiles.Use use) {
        Invocation invocation = ledger.transaction(() -> {
            Invocation opened = ledger.invocations().open(runId, task, command);
            Optional.ofNullable(request.window())
                    .ifPresent(window -> ledger.invocations().setWindow(opened.id(), window));
            return opened;
        });
        return new InvocationRecorder(ledger, clock, invocation, console.andThen(use::read));
    }

    @FunctionalInterface
    private interface Attempt {
        InvocationResult make(Run run, EarlierAttempts earlier, DatabaseFiles.Use use) throws IOException;
    }

    /** Masks each value before it is quoted, since quoting may change how a secret is spelled. */
    public static String display(DbtCommand command, Masker masker) {
        return masker.mask(command.expand(masker::mask).display());
    }
}

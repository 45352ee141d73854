package io.jenkins.plugins.dbt.core.engine;

import io.jenkins.plugins.dbt.core.invocation.DbtCommand;
import io.jenkins.plugins.dbt.core.invocation.Host;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.invocation.Invoker;
import io.jenkins.plugins.dbt.core.invocation.Masker;
import io.jenkins.plugins.dbt.core.invocation.Request;
import io.jenkins.plugins.dbt.core.invocation.Window;
import io.jenkins.plugins.dbt.core.invocation.Workspace;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.run.Invocation;
import io.jenkins.plugins.dbt.core.run.Plan;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The one way in which a run invokes dbt, whether for a dbt job, a build step or {@code dbtRun}. */
public final class RunInvoker {
    private final Ledger ledger;
    private final Clock clock;
    private final SharedModels shared;
    private final long runId;
    private final Host host;
    private final Consumer<String> console;

    RunInvoker(Ledger ledger, Clock clock, SharedModels shared, long runId, Host host, Consumer<String> console) {
        this.ledger = ledger;
        this.clock = clock;
        this.shared = shared;
        this.runId = runId;
        this.host = host;
        this.console = console;
    }

    /**
     * Runs the commands of the run's plan in order, up to the first that does not succeed.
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
        Optional<Sharing> sharing = sharing(run, steps, setting);
        Window window = run.window().orElse(null);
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

    /** Empty outside a dbt project. */
    private Optional<Sharing> sharing(Run run, List<DbtCommand> plan, String setting) {
        return shared.memoryOf(run).map(memory -> new Sharing(ledger, run, memory, plan, setting, console));
    }

    /**
     * Runs one command and records it. In a retry, only what the earlier runs left undone is run. Interrupting the
     * thread stops dbt.
     *
     * @param task the same for each attempt at the same work, in this run and in its retries
     */
    public InvocationResult invoke(String task, Workspace workspace, Request request) throws IOException {
        return invoke(task, workspace, request, sharing(ledger.find().existing(runId), List.of(), ""));
    }

    private InvocationResult invoke(String task, Workspace workspace, Request request, Optional<Sharing> sharing)
            throws IOException {
        Run run = ledger.find().existing(runId);
        if (run.stop() != null || run.status() != RunStatus.RUNNING) {
            return InvocationResult.withoutDbt(InvocationResult.Status.STOPPED, null);
        }
        String command = display(request.command(), workspace.masker());
        EarlierAttempts earlier = EarlierAttempts.of(ledger, run, task);
        Optional<Long> done = earlier.succeededIn();
        if (done.isPresent()) {
            console.accept("%s succeeded in run #%d, and is not run again.\n".formatted(command, done.get()));
            return InvocationResult.withoutDbt(InvocationResult.Status.SUCCESS, null);
        }
        Set<String> doneNodes =
                request.command().canRetry() ? earlier.doneNodes(ledger).orElse(null) : null;
        if (doneNodes == null && sharing.isPresent()) {
            doneNodes = sharing.get().doneNodes(host, workspace, request).orElse(null);
        }
        Request rest = new Request(request.command(), request.window(), request.eventTime(), doneNodes, request.lane());
        Invocation invocation = ledger.transaction(() -> {
            Invocation opened = ledger.invocations().open(runId, task, command);
            Optional.ofNullable(request.window())
                    .ifPresent(window -> ledger.invocations().setWindow(opened.id(), window));
            return opened;
        });
        InvocationRecorder recorder = new InvocationRecorder(ledger, clock, invocation, console);
        sharing.ifPresent(part -> recorder.onLeftOut(part::leftOut));
        try {
            // Such a job never asked for slots, and should not be slower than with a shell step because of them.
            boolean unscheduledSteps =
                    run.planId() == null && ledger.jobs().get(run.jobId()).schedule() == null;
            InvocationResult result = new Invoker(host, workspace, recorder).invoke(rest, unscheduledSteps);
            recorder.close(result);
            sharing.ifPresent(part -> part.record(workspace, request, result));
            return result;
        } catch (IOException e) {
            sharing.ifPresent(Sharing::lost);
            String error = workspace.masker().mask("The agent was lost while dbt ran: " + e);
            InvocationRecorder.abandon(ledger, invocation, InvocationResult.Status.FAILED, error);
            throw new IOException(error, e);
        }
    }

    /** Masks each value before it is quoted, since quoting may change how a secret is spelled. */
    public static String display(DbtCommand command, Masker masker) {
        return masker.mask(command.expand(masker::mask).display());
    }
}

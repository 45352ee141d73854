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
    private final long runId;
    private final Host host;
    private final Consumer<String> console;

    RunInvoker(Ledger ledger, Clock clock, long runId, Host host, Consumer<String> console) {
        this.ledger = ledger;
        this.clock = clock;
        this.runId = runId;
        this.host = host;
        this.console = console;
    }

    /**
     * Runs the commands of the run's plan in order, up to the first that does not succeed.
     *
     * @param variables expands the variable references in a value
     * @return the result of the last command that ran
     */
    public InvocationResult runPlan(Workspace workspace, UnaryOperator<String> variables, int lane) throws IOException {
        Run run = ledger.find().existing(runId);
        Plan plan = ledger.plans().find(run.planId()).orElseThrow();
        List<DbtCommand> steps = plan.steps();
        Window window = run.window().orElse(null);
        InvocationResult result = InvocationResult.withoutDbt(InvocationResult.Status.SUCCESS, null);
        for (int i = 0; i < steps.size() && result.status() == InvocationResult.Status.SUCCESS; i++) {
            Request request = new Request(
                    steps.get(i).withoutVarsBeyond(window).expand(variables), window, plan.eventTime(), null, lane);
            result = invoke("command " + (i + 1), workspace, request);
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
        Request rest = new Request(request.command(), request.window(), request.eventTime(), doneNodes, request.lane());
        Invocation invocation = ledger.transaction(() -> {
            Invocation opened = ledger.invocations().open(runId, task, command);
            Optional.ofNullable(request.window())
                    .ifPresent(window -> ledger.invocations().setWindow(opened.id(), window));
            return opened;
        });
        InvocationRecorder recorder = new InvocationRecorder(ledger, clock, invocation, console);
        try {
            InvocationResult result = new Invoker(host, workspace, recorder).invoke(rest);
            recorder.close(result);
            return result;
        } catch (IOException e) {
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

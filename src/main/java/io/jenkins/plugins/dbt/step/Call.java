package io.jenkins.plugins.dbt.step;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.AbortException;
import hudson.FilePath;
import hudson.Util;
import io.jenkins.plugins.dbt.agent.BuildContext;
import io.jenkins.plugins.dbt.agent.DbtSetup;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult.Status;
import io.jenkins.plugins.dbt.core.invocation.Request;
import io.jenkins.plugins.dbt.core.sharing.Admission;
import io.jenkins.plugins.dbt.core.work.RunInvoker;
import io.jenkins.plugins.dbt.service.DbtService;
import io.jenkins.plugins.dbt.service.DbtSession;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;

/**
 * What one {@code dbtRun} or one build step is to do. Paths lead from the current directory.
 *
 * @param variables expands the references to variables in a value of a command
 */
record Call(
        List<DbtCommand> commands,
        UnaryOperator<String> variables,
        boolean eventTime,
        DbtSetup setup,
        @CheckForNull String concurrencyGroup,
        @CheckForNull String deferTo,
        @CheckForNull String junitXml) {

    /** Runs the commands in order, up to the first that does not succeed. Interrupting the thread stops dbt. */
    Report run(Place place, long runId) throws IOException, InterruptedException {
        BuildContext context = place.context();
        FilePath project = place.resolve(setup.projectDir());
        Execution execution = new Execution(this, context, runId, place.taskSuffix(project), new ArrayList<>());
        Checkout checkout;
        InvocationResult last;
        try {
            setup.validate();
            if (junitXml != null) {
                place.resolve(junitXml).delete();
            }
            checkout = Checkout.verify(context, project, runId);
            Admission.Claim claim = new Admission.Claim(runId, UUID.randomUUID().toString(), concurrencyGroup);
            last = DbtSession.run(context, setupAt(place), claim, execution);
        } catch (AbortException | BadInputException e) {
            execution.giveUp(Status.FAILED, context.masker().mask(Util.fixNull(e.getMessage())));
            throw e;
        } catch (InterruptedException e) {
            execution.giveUp(Status.STOPPED, null);
            throw e;
        }
        Report report = new Report(runId, last, execution.nodes());
        if (last.status() == Status.FAILED) {
            checkout.noteChanges();
        }
        if (junitXml != null && last.status() != Status.STOPPED) {
            place.resolve(junitXml).write(JUnitXml.of(report), StandardCharsets.UTF_8.name());
        }
        return report;
    }

    private DbtSetup setupAt(Place place) {
        String profilesDir = setup.profilesDir();
        return new DbtSetup(
                place.resolve(setup.projectDir()).getRemote(),
                profilesDir == null ? null : place.resolve(profilesDir).getRemote(),
                setup.profilesCredentialsId(),
                setup.installation());
    }

    /**
     * The part that needs dbt.
     *
     * @param where ends the name of each task, so that one command is different work in different projects
     * @param nodes collects the results of all commands
     */
    private record Execution(Call call, BuildContext context, long runId, String where, List<NodeResult> nodes)
            implements DbtSession.Work {
        @Override
        public InvocationResult run(RunInvoker invoker, Workspace workspace, int lane)
                throws IOException, InterruptedException {
            Window window =
                    DbtService.engine().ledger().find().existing(runId).window().orElse(null);
            String deferTo = call.deferTo();
            Baseline baseline = deferTo == null ? null : Baseline.fetch(deferTo, where, context, workspace, lane);
            InvocationResult result = InvocationResult.withoutDbt(Status.SUCCESS, null);
            for (DbtCommand command : call.commands()) {
                String work = workOf(command);
                String task = Repetitions.taskFor(context.build(), work);
                Request request = new Request(command.expand(call.variables()), window, call.eventTime(), null, lane);
                result = baseline == null
                        ? invoker.invoke(task, workspace, request)
                        : baseline.invoke(invoker, task, workspace, request);
                if (result.built()) {
                    nodes.addAll(result.nodes());
                }
                if (result.status() != Status.SUCCESS) {
                    break;
                }
                Repetitions.noteSuccess(context.build(), work);
            }
            return result;
        }

        /** Leaves a mark in the run, which would otherwise succeed if the Pipeline caught the failure. */
        void giveUp(Status status, @CheckForNull String error) {
            DbtCommand command = call.commands().get(0);
            DbtService.engine()
                    .recorder(runId, context.host(), context::print)
                    .recordUnstarted(
                            Repetitions.taskFor(context.build(), workOf(command)),
                            RunInvoker.display(command, context.masker()),
                            status,
                            error);
        }

        /** One command is different work with other profiles, another dbt or another baseline. */
        private String workOf(DbtCommand command) {
            DbtSetup setup = call.setup();
            // The workspace has another path on another agent.
            String profiles = Util.fixNull(setup.profilesDir())
                    .replace(context.workspace().getRemote(), "");
            List<String> settings =
                    Arrays.asList(profiles, setup.profilesCredentialsId(), setup.installation(), call.deferTo());
            return RunInvoker.display(command, context.masker()) + " with "
                    + context.masker().mask(settings.toString()) + where;
        }
    }
}

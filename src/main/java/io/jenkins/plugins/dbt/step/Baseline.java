package io.jenkins.plugins.dbt.step;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.FilePath;
import hudson.model.Job;
import io.jenkins.plugins.dbt.agent.BuildContext;
import io.jenkins.plugins.dbt.core.artifact.Artifact;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.invocation.Deferral;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.invocation.Request;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.run.Invocation;
import io.jenkins.plugins.dbt.core.run.Invocations;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import io.jenkins.plugins.dbt.core.work.RunInvoker;
import io.jenkins.plugins.dbt.service.DbtService;
import io.jenkins.plugins.dbt.service.Jobs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The manifest of another job's last success, in place on the agent.
 *
 * @param origin the invocation that wrote it; null if there is none yet, and the manifest is empty
 */
record Baseline(
        BuildContext context,
        Deferral deferral,
        @CheckForNull Invocation origin) {
    private static final String MANIFEST = Artifact.MANIFEST.fileName();

    /** @param where how the tasks of this project end, to choose among the manifests of a job with several projects */
    static Baseline fetch(String jobName, String where, BuildContext context, Workspace workspace, int lane)
            throws IOException, InterruptedException {
        Job<?, ?> job = BaselineReaders.open(jobName, context.build().getParent());
        Ledger ledger = DbtService.engine().ledger();
        Invocation origin = ledger.jobs()
                .named(job.getFullName())
                .flatMap(entry -> ledger.find()
                        .lastSuccess(entry.id())
                        .flatMap(run -> lastManifest(ledger, run, where))
                        .or(() -> ledger.find()
                                .lastSuccessWith(entry.id(), MANIFEST)
                                .flatMap(run -> lastManifest(ledger, run, where))))
                .orElse(null);
        FilePath folder = context.workspace().child(workspace.scratchDir()).child("baseline-" + lane);
        if (origin == null) {
            folder.child(MANIFEST).write(Deferral.EMPTY_MANIFEST, StandardCharsets.UTF_8.name());
            context.print(Messages.Baseline_None(job.getFullName()) + "\n");
        } else {
            try (InputStream manifest = ledger.artifacts().read(origin, MANIFEST)) {
                folder.child(MANIFEST).copyFrom(manifest);
            }
            context.print(Messages.Baseline_Found(job.getFullName(), Long.toString(origin.runId())) + "\n");
        }
        Deferral deferral = context.host().call(new Deferral.Inspect(workspace.projectDir(), folder.getRemote()));
        if (deferral.masked()) {
            context.print(Messages.Baseline_Masked(job.getFullName()) + "\n");
        }
        return new Baseline(context, deferral, origin);
    }

    /** A retry leaves out what had succeeded, so its manifest may be that of the runs that it completed. */
    private static Optional<Invocation> lastManifest(Ledger ledger, Run run, String where) {
        List<Invocation> all = new ArrayList<>();
        for (Optional<Run> attempt = Optional.of(run);
                attempt.isPresent();
                attempt = attempt.filter(later -> later.trigger() == RunTrigger.RETRY)
                        .map(Run::rerunOf)
                        .flatMap(ledger.find()::run)) {
            all.addAll(0, ledger.invocations().of(attempt.get().id()).all());
        }
        Invocations invocations = new Invocations(all);
        List<Invocation> here = invocations.all().stream()
                .filter(invocation -> invocation.task().endsWith(where))
                .toList();
        return new Invocations(here).lastWith(MANIFEST).or(() -> invocations.lastWith(MANIFEST));
    }

    /**
     * Runs the command against this baseline. A slot that a model's configuration uses is part of the manifest, so dbt
     * gets the baseline's slot, except where a scheduled job merely defers and has its own slot to build.
     */
    InvocationResult invoke(RunInvoker invoker, String task, Workspace workspace, Request request) throws IOException {
        Window own = request.window();
        boolean scheduled = Jobs.sync(context.build().getParent()).schedule() != null;
        boolean borrows = origin != null && (!scheduled || Deferral.isComparedBy(request.command()));
        boolean eventTime = request.eventTime() && !(borrows && scheduled);
        Window window = borrows
                ? DbtService.engine().ledger().invocations().window(origin.id()).orElse(null)
                : own;
        Request deferring = new Request(deferral.applyTo(request.command()), window, eventTime, null, request.lane());
        return invoker.invoke(task, borrows ? withSlotOf(origin, workspace, own) : workspace, deferring);
    }

    /** A dbt that was only recorded got no vars, but had the slot in its environment if its job is scheduled. */
    private Workspace withSlotOf(Invocation invocation, Workspace workspace, @CheckForNull Window own) {
        Ledger ledger = DbtService.engine().ledger();
        Map<String, String> env = new HashMap<>(workspace.env());
        if (own != null) {
            env.keySet().removeAll(own.variables().keySet());
        }
        ledger.invocations()
                .window(invocation.id())
                .or(() -> ledger.find()
                        .run(invocation.runId())
                        .filter(run -> ledger.jobs().get(run.jobId()).schedule() != null)
                        .flatMap(Run::window))
                .ifPresent(window -> {
                    env.putAll(window.variables());
                    context.print(Messages.Baseline_Slot(window.end().toString()) + "\n");
                });
        return new Workspace(
                workspace.projectDir(),
                workspace.profilesDir(),
                workspace.scratchDir(),
                workspace.executable(),
                env,
                workspace.secrets());
    }
}

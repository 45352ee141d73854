package io.jenkins.plugins.dbt.service;

import hudson.Util;
import hudson.model.Job;
import hudson.model.Node;
import hudson.model.Queue;
import io.jenkins.plugins.dbt.core.invocation.Invoker;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.run.Run;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/**
 * The dbt processes that may have outlived their runs, because an agent was lost or Jenkins was killed. Each stops by
 * itself in time. Until then its group and its dbt project wait, and its job runs only on the same agent, where the
 * next invocation stops it first. An entry is added when such a run ends, and expires.
 */
final class Orphans {

    private record Orphan(Job<?, ?> job, Optional<String> group, String agent, Instant until) {}

    private final List<Orphan> orphans = new CopyOnWriteArrayList<>();

    /** Takes note of a finished run of a dbt job, if nobody saw its dbt exit. */
    void note(Run run) {
        Ledger ledger = DbtService.engine().ledger();
        boolean unseen = ledger.invocations().of(run.id()).all().stream()
                .anyMatch(invocation -> invocation.startedAt() != null && invocation.exitCode() == null);
        Instant end = run.finishedAt();
        if (unseen && end != null && Jobs.find(ledger.jobs().get(run.jobId())).orElse(null) instanceof PlannedJob job) {
            String agent = Util.fixNull(ledger.find().details(run.id()).agent());
            orphans.add(new Orphan((Job<?, ?>) job, job.concurrencyGroup(), agent, end.plus(Invoker.LONGEST_ORPHAN)));
        }
    }

    boolean holdUpGroupOf(Queue.Task task) {
        return task instanceof PlannedJob job
                && current()
                        .anyMatch(orphan -> orphan.job() != job
                                && (job.concurrencyGroup().isPresent()
                                                && orphan.group().equals(job.concurrencyGroup())
                                        || inOneProject(orphan.job(), (Job<?, ?>) job)));
    }

    private static boolean inOneProject(Job<?, ?> one, Job<?, ?> other) {
        Optional<ProjectFolder> project = ProjectFolder.around(one, ProjectFolder.class);
        return project.isPresent() && project.equals(ProjectFolder.around(other, ProjectFolder.class));
    }

    boolean keepFrom(Queue.Task task, Node node) {
        return current()
                .anyMatch(orphan -> orphan.job() == task
                        && !orphan.agent().equals(node.getSelfLabel().getName()));
    }

    private Stream<Orphan> current() {
        orphans.removeIf(
                orphan -> orphan.until().isBefore(DbtService.engine().clock().instant()));
        return orphans.stream();
    }
}

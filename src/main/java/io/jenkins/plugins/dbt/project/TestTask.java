package io.jenkins.plugins.dbt.project;

import edu.umd.cs.findbugs.annotations.NonNull;
import hudson.Extension;
import hudson.model.Executor;
import hudson.model.Item;
import hudson.model.Label;
import hudson.model.Queue;
import hudson.model.Result;
import hudson.model.listeners.ItemListener;
import hudson.model.queue.QueueListener;
import hudson.model.queue.SubTask;
import hudson.model.queue.Tasks;
import hudson.security.ACL;
import hudson.security.AccessControlled;
import io.jenkins.plugins.dbt.core.engine.TestRecorder;
import io.jenkins.plugins.dbt.job.Connection;
import io.jenkins.plugins.dbt.job.DbtJob;
import io.jenkins.plugins.dbt.service.DbtService;
import io.jenkins.plugins.dbt.service.People;
import io.jenkins.plugins.dbt.service.Projects;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import jenkins.model.Jenkins;
import jenkins.util.Timer;
import org.springframework.security.core.Authentication;

/**
 * A project's Save &amp; Test in Jenkins' queue. It is not a build, but takes an executor as one does, under the
 * identity that a job in the project would have: so it reaches no agent that such a job would be denied.
 */
final class TestTask implements Queue.TransientTask, AccessControlled {
    private static final Duration TIMEOUT = Duration.ofMinutes(30);

    private final DbtProject project;
    private final Connection connection;
    private final TestRecorder recorder;

    /** Is in no folder's list and is never saved. No real job can have its name. */
    private final DbtJob standIn;

    private TestTask(DbtProject project, TestRecorder recorder) {
        this.project = project;
        this.recorder = recorder;
        connection = project.getConnection();
        standIn = new DbtJob(project, "@save-and-test");
    }

    /** Tests the project's connection as it is now, in place of a test that is still going. */
    static void start(DbtProject project) {
        long id = Projects.sync(project).id();
        TestTask task = new TestTask(project, DbtService.engine().openTest(id, People.current()));
        stop(project);
        if (Jenkins.get().getQueue().schedule2(task, 0).isRefused()) {
            task.recorder.abort(Messages.TestTask_Refused());
        }
    }

    private static void stop(Item project) {
        Queue.withLock(() -> {
            queued(project).forEach(Jenkins.get().getQueue()::cancel);
            Stream.of(Jenkins.get().getComputers())
                    .flatMap(computer -> computer.getExecutors().stream())
                    .filter(executor -> Optional.ofNullable(executor.getCurrentWorkUnit())
                            .filter(unit -> isOf(unit.work, project))
                            .isPresent())
                    .forEach(executor -> executor.interrupt(Result.ABORTED));
        });
    }

    static List<Queue.Item> queued(Item project) {
        return Stream.of(Jenkins.get().getQueue().getItems())
                .filter(item -> isOf(item.task, project))
                .toList();
    }

    private static boolean isOf(SubTask task, Item project) {
        return task instanceof TestTask test && test.project == project;
    }

    @Override
    public String getName() {
        return project.getName();
    }

    @Override
    public String getDisplayName() {
        return Messages.TestTask_DisplayName(project.getDisplayName());
    }

    @Override
    public String getFullDisplayName() {
        return Messages.TestTask_DisplayName(project.getFullDisplayName());
    }

    @Override
    public String getUrl() {
        return project.getUrl();
    }

    @Override
    public Label getAssignedLabel() {
        return Jenkins.get().getLabel(connection.getLabel());
    }

    @NonNull
    @Override
    public Authentication getDefaultAuthentication2() {
        return Tasks.getAuthenticationOf2(standIn);
    }

    /** Decides who sees the task in the queue, and who may cancel it. */
    @NonNull
    @Override
    public ACL getACL() {
        return project.getACL();
    }

    @Override
    public Queue.Executable createExecutable() {
        return new Execution();
    }

    private final class Execution implements Queue.Executable {
        @NonNull
        @Override
        public SubTask getParent() {
            return TestTask.this;
        }

        @Override
        public void run() {
            Executor executor = Objects.requireNonNull(Executor.currentExecutor());
            Future<?> timeout = Timer.get().schedule(() -> giveUp(executor), TIMEOUT.toMinutes(), TimeUnit.MINUTES);
            try {
                new TestRun(standIn, connection, recorder).runOn(executor.getOwner());
            } finally {
                timeout.cancel(false);
            }
        }

        private void giveUp(Executor executor) {
            recorder.abort(Messages.TestTask_TimedOut(TIMEOUT.toMinutes()));
            executor.interrupt(Result.ABORTED);
        }

        @Override
        public String toString() {
            return getFullDisplayName();
        }
    }

    /** Ends a test that is taken out of the queue. */
    @Extension
    public static final class Removals extends QueueListener {
        @Override
        public void onLeft(Queue.LeftItem item) {
            if (item.isCancelled() && item.task instanceof TestTask test) {
                test.recorder.abort(Messages.TestTask_Cancelled());
            }
        }
    }

    /** Ends the test of a project that is deleted. */
    @Extension
    public static final class Deletions extends ItemListener {
        @Override
        public void onDeleted(Item item) {
            if (item instanceof DbtProject) {
                stop(item);
            }
        }
    }
}

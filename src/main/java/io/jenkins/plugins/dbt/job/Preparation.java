package io.jenkins.plugins.dbt.job;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.FilePath;
import hudson.model.Computer;
import hudson.model.Job;
import hudson.model.Node;
import hudson.slaves.WorkspaceList;
import io.jenkins.plugins.dbt.agent.BuildContext;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.invocation.Invoker;
import io.jenkins.plugins.dbt.core.invocation.Observer;
import io.jenkins.plugins.dbt.core.invocation.Request;
import io.jenkins.plugins.dbt.core.process.StopMode;
import io.jenkins.plugins.dbt.errand.Errand;
import io.jenkins.plugins.dbt.errand.Visit;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import jenkins.model.Jenkins;

/** Fetches, installs packages and parses for one slot of a dbt job, in the workspace that the slot's build will get. */
final class Preparation implements Errand {
    private static final Duration LIMIT = Duration.ofMinutes(10);

    /** Parsing sends no query that would have to be cancelled, and a build may be waiting. */
    private static final Observer HASTY = new Observer() {
        @Override
        public StopMode stopMode() {
            return StopMode.KILL;
        }
    };

    private final DbtJob job;
    private final Node node;
    private final DbtCommand command;
    private final Window window;

    /** Only dbt is interrupted. A checkout that is would go on by itself on the agent, under the feet of the build. */
    @CheckForNull
    private Thread invoking;

    private boolean givenWay;
    private volatile boolean inWorkspace;
    private volatile boolean ended;
    private volatile Duration took = Duration.ZERO;

    /** Null once the cache is made. */
    @CheckForNull
    private volatile String whyNot = Messages.Preparation_GaveWay();

    Preparation(DbtJob job, Node node, DbtCommand command, Window window) {
        this.job = job;
        this.node = node;
        this.command = command;
        this.window = window;
    }

    @Override
    public Key key() {
        return new Key(job, "prepare");
    }

    @Override
    public String title() {
        return Messages.Preparation_Title();
    }

    @Override
    public Job<?, ?> job() {
        return job;
    }

    @Override
    public String label() {
        return node.getSelfLabel().getExpression();
    }

    @Override
    public Duration limit() {
        return LIMIT;
    }

    @Override
    public void failed(String cause) {
        if (!hasGivenWay()) {
            whyNot = cause;
        }
        ended = true;
    }

    Node node() {
        return node;
    }

    Window window() {
        return window;
    }

    boolean hasEnded() {
        return ended;
    }

    /** While it is, a build of the job would get another workspace. */
    boolean isInWorkspace() {
        return inWorkspace;
    }

    /** Up to the end, or to where it gave way. */
    Duration took() {
        return took;
    }

    Optional<String> whyNot() {
        return Optional.ofNullable(whyNot);
    }

    /** Has it end as soon as that is safe. It does not wait, so it may be called under the queue's lock. */
    synchronized void giveWay() {
        if (!givenWay && invoking != null) {
            invoking.interrupt();
        }
        givenWay = true;
    }

    synchronized boolean hasGivenWay() {
        return givenWay;
    }

    private synchronized boolean enterWorkspace() {
        inWorkspace = !givenWay;
        return inWorkspace;
    }

    @Override
    public void run(Visit visit) throws IOException, InterruptedException {
        long start = System.nanoTime();
        try {
            if (enterWorkspace()) {
                WorkspaceList workspaces =
                        Objects.requireNonNull(Computer.currentComputer()).getWorkspaceList();
                try (WorkspaceList.Lease lease =
                        workspaces.allocate(Objects.requireNonNull(node.getWorkspaceFor(job)))) {
                    prepare(visit, lease.path);
                }
            }
        } finally {
            took = Duration.ofNanos(System.nanoTime() - start);
            inWorkspace = false;
            ended = true;
            Jenkins.get().getQueue().scheduleMaintenance();
        }
    }

    private void prepare(Visit visit, FilePath folder) throws IOException, InterruptedException {
        BuildContext own = visit.context().with(Map.of("WORKSPACE", folder.getRemote()), List.of());
        Connection connection = job.connectionInUse().validated();
        String commit = connection.checkOut(own.build(), folder, null, own.env(), own.listener());
        BuildContext context = new BuildContext(
                        own.build(), folder, own.launcher(), own.listener(), own.env(), own.secrets())
                .with(Map.of("GIT_COMMIT", commit), List.of());
        if (!hasGivenWay()) {
            connection.withDbt(context, visit, this::parse);
        }
    }

    private void parse(BuildContext context, Workspace workspace) throws IOException {
        Request request =
                new Request(command.withoutVarsBeyond(window).expand(context.env()::expand), window, false, null, 0);
        synchronized (this) {
            if (givenWay) {
                return;
            }
            invoking = Thread.currentThread();
        }
        try {
            InvocationResult result = new Invoker(context.host(), workspace, HASTY).parseAhead(request);
            if (result.status() != InvocationResult.Status.STOPPED) {
                whyNot = result.error();
            }
        } finally {
            synchronized (this) {
                invoking = null;
                // The secret profile is yet to be removed.
                Thread.interrupted();
            }
        }
    }
}

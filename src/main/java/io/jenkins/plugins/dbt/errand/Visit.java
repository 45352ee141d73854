package io.jenkins.plugins.dbt.errand;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.AbortException;
import hudson.EnvVars;
import hudson.FilePath;
import hudson.console.ConsoleNote;
import hudson.console.LineTransformationOutputStream;
import hudson.model.Computer;
import hudson.model.Node;
import hudson.model.Run;
import hudson.model.TaskListener;
import hudson.slaves.WorkspaceList;
import hudson.util.StreamTaskListener;
import io.jenkins.plugins.dbt.agent.BuildContext;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.host.Masker;
import io.jenkins.plugins.dbt.service.Parameters;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** An errand's stay on an agent. */
public final class Visit {
    private final Errand errand;
    private final TaskListener listener = new StreamTaskListener(new Log(), StandardCharsets.UTF_8);

    /** Output of the agent arrives on other threads. */
    private volatile Masker masker = new Masker(List.of());

    @CheckForNull
    private BuildContext context;

    Visit(Errand errand) {
        this.errand = errand;
    }

    /** As a build of the errand's job has it before any credential is bound, but in the errand's own workspace. */
    public BuildContext context() {
        return Objects.requireNonNull(context);
    }

    /** Call it whenever the errand has learnt more secrets, with a masker of all so far. */
    public void maskWith(Masker replacement) {
        masker = replacement;
    }

    /** A failure in masked words. */
    public String cause(Exception failure) {
        boolean worded = failure instanceof IOException || failure instanceof BadInputException;
        return masker.mask(worded && failure.getMessage() != null ? failure.getMessage() : failure.toString());
    }

    void runOn(Computer computer) throws IOException, InterruptedException {
        Node node = computer.getNode();
        FilePath owners =
                node == null ? null : node.getWorkspaceFor(errand.key().owner());
        if (owners == null) {
            throw new AbortException(Messages.Visit_Offline());
        }
        FilePath folder = owners.withSuffix("@" + errand.key().kind());
        try (WorkspaceList.Lease lease = computer.getWorkspaceList().allocate(folder)) {
            lease.path.mkdirs();
            context = contextIn(node, lease.path);
            masker = context().masker();
            errand.run(this);
        }
    }

    private BuildContext contextIn(Node node, FilePath workspace) throws IOException, InterruptedException {
        Run<?, ?> build = StandInBuild.of(errand.job());
        Parameters.restore(errand.job(), Map.of()).ifPresent(build::addAction);
        EnvVars written = build.getEnvironment(listener);
        written.put("WORKSPACE", workspace.getRemote());
        EnvVars.resolve(written);
        return BuildContext.of(build, workspace, node.createLauncher(listener), listener, written, Set.of());
    }

    private final class Log extends LineTransformationOutputStream {
        @Override
        protected void eol(byte[] line, int length) {
            errand.print(masker.mask(ConsoleNote.removeNotes(new String(line, 0, length, StandardCharsets.UTF_8))));
        }
    }
}

package io.jenkins.plugins.dbt.agent;

import com.cloudbees.plugins.credentials.CredentialsParameterValue;
import hudson.AbortException;
import hudson.EnvVars;
import hudson.FilePath;
import hudson.Launcher;
import hudson.Util;
import hudson.model.AbstractBuild;
import hudson.model.Computer;
import hudson.model.Node;
import hudson.model.ParameterValue;
import hudson.model.ParametersAction;
import hudson.model.Run;
import hudson.model.TaskListener;
import hudson.slaves.WorkspaceList;
import hudson.util.Secret;
import io.jenkins.plugins.dbt.core.host.Host;
import io.jenkins.plugins.dbt.core.host.Masker;
import io.jenkins.plugins.dbt.core.host.Workspace;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A build at the place where it calls dbt.
 *
 * @param env with the values that a process is to get, in which a dollar sign is just that
 * @param secrets the values that Jenkins knows to be secret at this place
 */
public record BuildContext(
        Run<?, ?> build,
        FilePath workspace,
        Launcher launcher,
        TaskListener listener,
        EnvVars env,
        List<String> secrets) {

    /** The context of a build step, inside the job's build wrappers. */
    public static BuildContext of(AbstractBuild<?, ?> build, Launcher launcher, TaskListener listener)
            throws IOException, InterruptedException {
        FilePath workspace = build.getWorkspace();
        if (workspace == null) {
            throw new AbortException(Messages.BuildContext_Offline());
        }
        return of(
                build,
                workspace,
                launcher,
                listener,
                build.getEnvironment(listener),
                build.getSensitiveBuildVariables());
    }

    /**
     * @param written variables as they are written for a launcher, which expands them once more
     * @param sensitive the names of those that are secret
     */
    public static BuildContext of(
            Run<?, ?> build,
            FilePath workspace,
            Launcher launcher,
            TaskListener listener,
            EnvVars written,
            Set<String> sensitive) {
        EnvVars env = new EnvVars(written);
        env.replaceAll((name, value) -> written.expand(value));
        return new BuildContext(build, workspace, launcher, listener, env, secrets(build, env, sensitive));
    }

    /** The values of the given variables, and of the build's password parameters. */
    public static List<String> secrets(Run<?, ?> build, EnvVars env, Set<String> variables) {
        Stream<Object> passwords = build.getActions(ParametersAction.class).stream()
                .flatMap(action -> action.getAllParameters().stream())
                .filter(BuildContext::isSecret)
                .map(ParameterValue::getValue);
        return Stream.concat(variables.stream().map(env::get), passwords)
                .filter(Objects::nonNull)
                .map(value -> value instanceof Secret secret ? secret.getPlainText() : value.toString())
                .toList();
    }

    /** A credentials parameter calls itself sensitive, but holds only an id. */
    public static boolean isSecret(ParameterValue parameter) {
        return parameter.isSensitive() && !(parameter instanceof CredentialsParameterValue);
    }

    public BuildContext with(Map<String, String> variables, Collection<String> moreSecrets) {
        EnvVars all = new EnvVars(env);
        all.putAll(variables);
        List<String> masked =
                Stream.concat(secrets.stream(), moreSecrets.stream()).toList();
        return new BuildContext(build, workspace, launcher, listener, all, masked);
    }

    public Masker masker() {
        return new Masker(Workspace.allSecrets(env, secrets));
    }

    public Host host() {
        return new AgentHost(workspace, launcher, listener);
    }

    public Node node() throws AbortException {
        return Optional.ofNullable(workspace.toComputer())
                .map(Computer::getNode)
                .orElseThrow(() -> new AbortException(Messages.BuildContext_Offline()));
    }

    /** A folder of the plugin's own that is kept between builds, beside the workspace and so outside the checkout. */
    public FilePath scratchFor(FilePath project) throws AbortException {
        FilePath temporary = WorkspaceList.tempDir(workspace);
        if (temporary == null) {
            throw new AbortException(Messages.BuildContext_NoScratch(workspace.getRemote()));
        }
        return temporary.child("dbt-" + Util.getDigestOf(project.getRemote()).substring(0, 8));
    }

    /** Writes text to the build's log as it is, in the log's character set. */
    public void print(String text) {
        listener.getLogger().writeBytes(text.getBytes(build.getCharset()));
    }

    /** Leaves out the environment and the secrets. */
    @Override
    public String toString() {
        return "BuildContext[" + build + "]";
    }
}

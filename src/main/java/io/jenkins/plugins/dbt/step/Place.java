package io.jenkins.plugins.dbt.step;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.EnvVars;
import hudson.FilePath;
import hudson.Launcher;
import hudson.model.AbstractBuild;
import hudson.model.Run;
import hudson.model.TaskListener;
import io.jenkins.plugins.dbt.agent.BuildContext;
import java.io.IOException;
import java.util.Objects;
import java.util.Set;
import org.jenkinsci.plugins.workflow.steps.EnvironmentExpander;
import org.jenkinsci.plugins.workflow.steps.StepContext;

/**
 * Where a step stands in its build.
 *
 * @param context has the whole workspace even inside {@code dir}, so that a project has one scratch folder by whichever
 *     way it is reached, and that folder lies outside the checkout
 * @param directory the current directory
 */
record Place(BuildContext context, FilePath directory) {
    static final Set<Class<?>> REQUIRED_CONTEXT =
            Set.of(Run.class, FilePath.class, Launcher.class, TaskListener.class, EnvVars.class);

    static Place of(AbstractBuild<?, ?> build, Launcher launcher, TaskListener listener)
            throws IOException, InterruptedException {
        BuildContext context = BuildContext.of(build, launcher, listener);
        return new Place(context, context.workspace());
    }

    static Place of(StepContext step) throws IOException, InterruptedException {
        Run<?, ?> build = required(step, Run.class);
        FilePath directory = required(step, FilePath.class);
        EnvVars env = required(step, EnvVars.class);
        EnvironmentExpander bindings = step.get(EnvironmentExpander.class);
        FilePath workspace = directory.child(env.get("WORKSPACE", "."));
        BuildContext context = new BuildContext(
                build,
                contains(workspace, directory) ? workspace : directory,
                required(step, Launcher.class),
                required(step, TaskListener.class),
                env,
                BuildContext.secrets(build, env, bindings == null ? Set.of() : bindings.getSensitiveVariables()));
        return new Place(context, directory);
    }

    static <T> T required(StepContext step, Class<T> type) throws IOException, InterruptedException {
        return Objects.requireNonNull(step.get(type));
    }

    /** The normalised path from the current directory, or that directory for null. */
    FilePath resolve(@CheckForNull String path) {
        return path == null ? directory : directory.child(path);
    }

    /** Ends the name of a task with its project, in a way that is the same in the workspace of any agent. */
    String taskSuffix(FilePath project) {
        String name = contains(context.workspace(), project)
                ? "."
                        + project.getRemote()
                                .substring(context.workspace().getRemote().length())
                : project.getRemote();
        return " in " + context.masker().mask(name);
    }

    static boolean contains(FilePath outer, FilePath inner) {
        return (inner.getRemote() + "/").startsWith(outer.getRemote() + "/");
    }
}

package io.jenkins.plugins.dbt.job;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.EnvVars;
import hudson.FilePath;
import hudson.Util;
import hudson.model.Describable;
import hudson.model.Descriptor;
import hudson.model.Run;
import hudson.model.TaskListener;
import io.jenkins.plugins.dbt.agent.Bindings;
import io.jenkins.plugins.dbt.agent.BuildContext;
import io.jenkins.plugins.dbt.agent.DbtSetup;
import io.jenkins.plugins.dbt.agent.GitCheckout;
import io.jenkins.plugins.dbt.agent.GitUrl;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.errand.Visit;
import io.jenkins.plugins.dbt.service.Forms;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import net.sf.json.JSONObject;
import org.jenkinsci.plugins.credentialsbinding.MultiBinding;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.StaplerRequest2;

/** Where the dbt project is, and how to run it. Each optional setting is null when it is not given. */
public final class Connection implements Describable<Connection> {
    /** Where dbt then starts. The workspace itself may still hold a repository that the job once had. */
    private static final String WITHOUT_REPOSITORY = "dbt-sql";

    private final String url;
    private String branch;
    private String commit;
    private String credentialsId;
    private String projectDir;
    private String profilesDir;
    private String profilesCredentialsId;
    private List<MultiBinding<?>> bindings;
    private String installation;
    private String label;

    @DataBoundConstructor
    public Connection(@CheckForNull String url) {
        this.url = Util.fixNull(url).strip();
    }

    /** Reads the field {@code connection} of a submitted form. */
    public static Connection fromForm(StaplerRequest2 request) throws ServletException, Descriptor.FormException {
        return fromForm(request, new Work(null));
    }

    static Connection fromForm(StaplerRequest2 request, Work work) throws ServletException, Descriptor.FormException {
        JSONObject form = request.getSubmittedForm().getJSONObject("connection");
        DbtJob job = request.findAncestorObject(DbtJob.class);
        return Forms.accept(
                () -> {
                    Connection given = request.bindJSON(Connection.class, form).validatedFor(work);
                    if (job != null && job.getDbtProject() != null && !given.isGivenFor(work)) {
                        throw new BadInputException(Messages.Connection_NoProfile());
                    }
                    return given;
                },
                "connection");
    }

    /** Whether a job with this work has a connection in this one, and does not leave that to its dbt project. */
    boolean isGivenFor(Work work) {
        return hasRepository() || !work.needsRepository() && (profilesCredentialsId != null || profilesDir != null);
    }

    public boolean hasRepository() {
        return !getUrl().isEmpty();
    }

    /** Gives this connection, unless a build could never run dbt commands with it. */
    public Connection validated() {
        return validatedFor(new Work(null));
    }

    Connection validatedFor(Work work) {
        if (hasRepository() || work.needsRepository()) {
            GitUrl.parse(getUrl());
        }
        GitCheckout.validateBranch(literal(branch));
        GitCheckout.validateCommit(literal(commit));
        validateFolder(projectDir);
        setup().validate();
        return this;
    }

    /** Null for a value that names a variable, which only a build can check. */
    @CheckForNull
    static String literal(@CheckForNull String value) {
        return value == null || value.contains("$") ? null : Util.fixEmptyAndTrim(value);
    }

    static void validateFolder(@CheckForNull String folder) {
        if (folder != null
                && (folder.startsWith("/") || List.of(folder.split("/")).contains(".."))) {
            throw new BadInputException(Messages.Connection_BadFolder(folder));
        }
    }

    /**
     * Gives the full id of the commit.
     *
     * @param demanded the commit to use in place of the one that the connection names
     */
    public String checkOut(
            Run<?, ?> build, FilePath workspace, @CheckForNull String demanded, EnvVars env, TaskListener listener)
            throws IOException, InterruptedException {
        return new GitCheckout(getUrl(), env.expand(branch), credentialsId)
                .checkout(build, workspace, demanded == null ? env.expand(commit) : demanded, env, listener);
    }

    /** Readies the folder in which dbt starts: checks out as {@link #checkOut} does, if there is a repository. */
    public Optional<String> fill(
            Run<?, ?> build, FilePath workspace, @CheckForNull String demanded, EnvVars env, TaskListener listener)
            throws IOException, InterruptedException {
        if (hasRepository()) {
            return Optional.of(checkOut(build, workspace, demanded, env, listener));
        }
        workspace.child(WITHOUT_REPOSITORY).mkdirs();
        return Optional.empty();
    }

    public boolean withBindings(BuildContext unbound, Bindings.Bound work) throws IOException, InterruptedException {
        return Bindings.around(getBindings(), unbound, work);
    }

    /** What an errand does while dbt is at hand. */
    @FunctionalInterface
    interface WithDbt {
        void run(BuildContext context, Workspace workspace) throws IOException, InterruptedException;
    }

    /** Binds the credentials and sets dbt up for an errand, and removes the secrets again. */
    void withDbt(BuildContext unbound, Visit visit, WithDbt work) throws IOException, InterruptedException {
        withBindings(unbound, context -> {
            visit.maskWith(context.masker());
            try {
                Workspace workspace = setup().prepare(context, 0);
                visit.maskWith(workspace.masker());
                work.run(context, workspace);
                return true;
            } finally {
                setup().cleanUp(context, 0);
            }
        });
    }

    public DbtSetup setup() {
        return new DbtSetup(
                hasRepository() ? projectDir : WITHOUT_REPOSITORY, profilesDir, profilesCredentialsId, installation);
    }

    public String getUrl() {
        return Util.fixNull(url);
    }

    @CheckForNull
    public String getBranch() {
        return branch;
    }

    @DataBoundSetter
    public void setBranch(@CheckForNull String branch) {
        this.branch = Util.fixEmptyAndTrim(branch);
    }

    @CheckForNull
    public String getCommit() {
        return commit;
    }

    @DataBoundSetter
    public void setCommit(@CheckForNull String commit) {
        this.commit = Util.fixEmptyAndTrim(commit);
    }

    @CheckForNull
    public String getCredentialsId() {
        return credentialsId;
    }

    @DataBoundSetter
    public void setCredentialsId(@CheckForNull String credentialsId) {
        this.credentialsId = Util.fixEmptyAndTrim(credentialsId);
    }

    @CheckForNull
    public String getProjectDir() {
        return projectDir;
    }

    @DataBoundSetter
    public void setProjectDir(@CheckForNull String projectDir) {
        this.projectDir = Util.fixEmptyAndTrim(projectDir);
    }

    @CheckForNull
    public String getProfilesDir() {
        return profilesDir;
    }

    @DataBoundSetter
    public void setProfilesDir(@CheckForNull String profilesDir) {
        this.profilesDir = Util.fixEmptyAndTrim(profilesDir);
    }

    @CheckForNull
    public String getProfilesCredentialsId() {
        return profilesCredentialsId;
    }

    @DataBoundSetter
    public void setProfilesCredentialsId(@CheckForNull String profilesCredentialsId) {
        this.profilesCredentialsId = Util.fixEmptyAndTrim(profilesCredentialsId);
    }

    @CheckForNull
    public String getInstallation() {
        return installation;
    }

    @DataBoundSetter
    public void setInstallation(@CheckForNull String installation) {
        this.installation = Util.fixEmptyAndTrim(installation);
    }

    @CheckForNull
    public String getLabel() {
        return label;
    }

    @DataBoundSetter
    public void setLabel(@CheckForNull String label) {
        this.label = Util.fixEmptyAndTrim(label);
    }

    public List<MultiBinding<?>> getBindings() {
        return bindings == null ? List.of() : List.copyOf(bindings);
    }

    @DataBoundSetter
    public void setBindings(@CheckForNull List<MultiBinding<?>> bindings) {
        this.bindings = bindings == null || bindings.isEmpty() ? null : new ArrayList<>(bindings);
    }
}

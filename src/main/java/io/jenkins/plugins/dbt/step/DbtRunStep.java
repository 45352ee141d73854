package io.jenkins.plugins.dbt.step;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import edu.umd.cs.findbugs.annotations.NonNull;
import hudson.AbortException;
import hudson.Extension;
import hudson.Util;
import hudson.model.Item;
import hudson.util.FormValidation;
import io.jenkins.plugins.dbt.agent.DbtSetup;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Options;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult.Status;
import io.jenkins.plugins.dbt.job.OptionsForm;
import io.jenkins.plugins.dbt.service.Forms;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import net.sf.json.JSONObject;
import org.jenkinsci.plugins.workflow.steps.Step;
import org.jenkinsci.plugins.workflow.steps.StepContext;
import org.jenkinsci.plugins.workflow.steps.StepDescriptor;
import org.jenkinsci.plugins.workflow.steps.StepExecution;
import org.kohsuke.stapler.AncestorInPath;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.StaplerRequest2;
import org.kohsuke.stapler.verb.POST;

/** Runs one dbt command in a Pipeline. Groovy has its own interpolation, so no value here is expanded. */
public final class DbtRunStep extends Step {
    private static final String NAME = "dbtRun";

    private final String command;
    private Map<String, Object> vars = Map.of();
    private List<String> arguments = List.of();
    private Integer threads;
    private String select;
    private String exclude;
    private String selector;
    private String target;
    private String concurrencyGroup;
    private String projectDir;
    private String profilesDir;
    private String profilesCredentialsId;
    private String installation;
    private String deferTo;
    private String junitXml;
    private boolean fullRefresh;
    private boolean eventTime;
    private boolean returnResult;
    private boolean unstableOnWarnings;

    @DataBoundConstructor
    public DbtRunStep(@CheckForNull String command) {
        this.command = Util.fixNull(command);
    }

    @Override
    public StepExecution start(StepContext context) {
        return new ThreadedExecution(context, NAME, this::run);
    }

    private Map<String, Object> run(StepContext context) throws IOException, InterruptedException {
        Place place = Place.of(context);
        Report report = RunWork.at(place, runId -> call().run(place, runId));
        if (report.is(Status.STOPPED)) {
            throw new InterruptedException();
        } else if (report.is(Status.FAILED) && !returnResult) {
            throw new AbortException(report.last().error());
        } else if (report.is(Status.FAILED)) {
            place.context().print(report.last().error() + "\n");
        }
        if (unstableOnWarnings && report.warnings() > 0) {
            ThreadedExecution.markUnstable(context, Messages.DbtRun_Warnings(report.warnings()));
        }
        return report.toMap();
    }

    private Call call() {
        Options options = new Options(
                select, exclude, selector, target, vars.isEmpty() ? null : Vars.toText(vars), threads, fullRefresh);
        return new Call(
                List.of(DbtCommand.parse(command).withArguments(arguments).withDefaults(options)),
                UnaryOperator.identity(),
                eventTime,
                new DbtSetup(projectDir, profilesDir, profilesCredentialsId, installation),
                concurrencyGroup,
                deferTo,
                junitXml);
    }

    public String getCommand() {
        return command;
    }

    public Map<String, Object> getVars() {
        return new LinkedHashMap<>(vars);
    }

    @DataBoundSetter
    public void setVars(@CheckForNull Map<String, Object> vars) {
        this.vars = vars == null ? Map.of() : new LinkedHashMap<>(vars);
    }

    public List<String> getArguments() {
        return new ArrayList<>(arguments);
    }

    @DataBoundSetter
    public void setArguments(@CheckForNull List<String> arguments) {
        this.arguments = Util.fixNull(arguments).stream().map(Util::fixNull).toList();
    }

    @CheckForNull
    public Integer getThreads() {
        return threads;
    }

    @DataBoundSetter
    public void setThreads(@CheckForNull Integer threads) {
        this.threads = threads;
    }

    @CheckForNull
    public String getSelect() {
        return select;
    }

    @DataBoundSetter
    public void setSelect(@CheckForNull String select) {
        this.select = Util.fixEmptyAndTrim(select);
    }

    @CheckForNull
    public String getExclude() {
        return exclude;
    }

    @DataBoundSetter
    public void setExclude(@CheckForNull String exclude) {
        this.exclude = Util.fixEmptyAndTrim(exclude);
    }

    @CheckForNull
    public String getSelector() {
        return selector;
    }

    @DataBoundSetter
    public void setSelector(@CheckForNull String selector) {
        this.selector = Util.fixEmptyAndTrim(selector);
    }

    @CheckForNull
    public String getTarget() {
        return target;
    }

    @DataBoundSetter
    public void setTarget(@CheckForNull String target) {
        this.target = Util.fixEmptyAndTrim(target);
    }

    @CheckForNull
    public String getConcurrencyGroup() {
        return concurrencyGroup;
    }

    @DataBoundSetter
    public void setConcurrencyGroup(@CheckForNull String concurrencyGroup) {
        this.concurrencyGroup = Util.fixEmptyAndTrim(concurrencyGroup);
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
    public String getDeferTo() {
        return deferTo;
    }

    @DataBoundSetter
    public void setDeferTo(@CheckForNull String deferTo) {
        this.deferTo = Util.fixEmptyAndTrim(deferTo);
    }

    @CheckForNull
    public String getJunitXml() {
        return junitXml;
    }

    @DataBoundSetter
    public void setJunitXml(@CheckForNull String junitXml) {
        this.junitXml = Util.fixEmptyAndTrim(junitXml);
    }

    public boolean isFullRefresh() {
        return fullRefresh;
    }

    @DataBoundSetter
    public void setFullRefresh(boolean fullRefresh) {
        this.fullRefresh = fullRefresh;
    }

    public boolean isEventTime() {
        return eventTime;
    }

    @DataBoundSetter
    public void setEventTime(boolean eventTime) {
        this.eventTime = eventTime;
    }

    public boolean isReturnResult() {
        return returnResult;
    }

    @DataBoundSetter
    public void setReturnResult(boolean returnResult) {
        this.returnResult = returnResult;
    }

    public boolean isUnstableOnWarnings() {
        return unstableOnWarnings;
    }

    @DataBoundSetter
    public void setUnstableOnWarnings(boolean unstableOnWarnings) {
        this.unstableOnWarnings = unstableOnWarnings;
    }

    @Extension
    public static final class DescriptorImpl extends StepDescriptor implements StepForm, OptionsForm {
        @Override
        public String getFunctionName() {
            return NAME;
        }

        @NonNull
        @Override
        public String getDisplayName() {
            return Messages.DbtRun_DisplayName();
        }

        @Override
        public Set<? extends Class<?>> getRequiredContext() {
            return Place.REQUIRED_CONTEXT;
        }

        @Override
        public String argumentsToString(@NonNull Map<String, Object> arguments) {
            return Objects.toString(arguments.get("command"), null);
        }

        /** The snippet generator has the vars as YAML, and the arguments one on each line. */
        @Override
        public Step newInstance(StaplerRequest2 request, @NonNull JSONObject form) throws FormException {
            String vars = Objects.toString(form.remove("vars"), "");
            String arguments = Objects.toString(form.remove("arguments"), "");
            DbtRunStep step = (DbtRunStep) super.newInstance(request, form);
            step.setVars(Forms.accept(() -> Vars.fromText(vars), "vars"));
            step.setArguments(words(arguments));
            return step;
        }

        private static List<String> words(String lines) {
            return lines.lines().filter(line -> !line.isBlank()).toList();
        }

        @POST
        public FormValidation doCheckArguments(
                @AncestorInPath Item item, @QueryParameter String value, @QueryParameter String command) {
            DbtRunStep draft = new DbtRunStep(command);
            draft.setArguments(words(Util.fixNull(value)));
            return draft.arguments.isEmpty() ? FormValidation.ok() : Forms.check(item, draft::call);
        }

        @POST
        public FormValidation doCheckCommand(@AncestorInPath Item item, @QueryParameter String value) {
            return Forms.check(item, () -> DbtCommand.parse(Util.fixNull(value)));
        }

        @POST
        public FormValidation doCheckVars(@AncestorInPath Item item, @QueryParameter String value) {
            return Forms.check(item, () -> Vars.fromText(Util.fixNull(value)));
        }
    }
}

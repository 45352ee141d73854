package io.jenkins.plugins.dbt.job;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import edu.umd.cs.findbugs.annotations.NonNull;
import hudson.Extension;
import hudson.ExtensionList;
import hudson.Launcher;
import hudson.init.InitMilestone;
import hudson.init.Initializer;
import hudson.model.AbstractBuild;
import hudson.model.AbstractProject.AbstractProjectDescriptor;
import hudson.model.BuildListener;
import hudson.model.Descriptor;
import hudson.model.ItemGroup;
import hudson.model.Items;
import hudson.model.Label;
import hudson.model.TopLevelItem;
import hudson.tasks.Builder;
import hudson.triggers.SCMTrigger;
import hudson.triggers.TimerTrigger;
import hudson.triggers.Trigger;
import hudson.triggers.TriggerDescriptor;
import hudson.util.AlternativeUiTextProvider;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.run.Plan;
import io.jenkins.plugins.dbt.service.Forms;
import io.jenkins.plugins.dbt.service.PlannedJob;
import io.jenkins.plugins.dbt.service.ProjectFolder;
import io.jenkins.plugins.dbt.service.RunAction;
import io.jenkins.plugins.dbt.trigger.DbtScheduleTrigger;
import jakarta.servlet.ServletException;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import jenkins.model.Jenkins;
import jenkins.model.item_category.StandaloneProjectsCategory;
import net.sf.json.JSONObject;
import org.jenkinsci.Symbol;
import org.kohsuke.stapler.StaplerRequest2;
import org.kohsuke.stapler.StaplerResponse2;

/** A job that checks out a dbt project and runs dbt commands on it. Wrappers and publishers work as on any project. */
@SuppressWarnings("unchecked") // Jenkins' own getParent() has a raw type.
public final class DbtJob extends DeployableJob implements TopLevelItem, PlannedJob {
    @CheckForNull
    private volatile Connection connection;

    @CheckForNull
    private volatile Work work;

    /** The id of the model for which the job was added as a transformation, and the selection that it got for that. */
    @CheckForNull
    private volatile String outputModel;

    @CheckForNull
    private volatile String outputSelection;

    public DbtJob(ItemGroup<?> parent, String name) {
        super(parent, name);
    }

    /** The job's own, which is blank if it has none. */
    public Connection getConnection() {
        return Objects.requireNonNullElseGet(connection, () -> new Connection(null));
    }

    public void setConnection(Connection connection) throws IOException {
        this.connection = connection;
        save();
    }

    @Override
    public boolean hasOwnConnection() {
        return getConnection().isGivenFor(getWork());
    }

    /** The nearest dbt project around the job. */
    @CheckForNull
    public ConnectionSource getDbtProject() {
        return ProjectFolder.around(this, ConnectionSource.class).orElse(null);
    }

    public boolean isUsingConnectionOf(ConnectionSource project) {
        return !hasOwnConnection() && getDbtProject() == project;
    }

    public Connection connectionInUse() {
        ConnectionSource project = getDbtProject();
        return project == null || hasOwnConnection() ? getConnection() : project.getConnection();
    }

    /** Has the job build one model with what it depends on. */
    public void setOutputModel(String id, String selection) throws IOException {
        // By default dbt also runs the tests that compare these models with one that the job does not build.
        Work selecting = new Work("dbt build --indirect-selection buildable");
        selecting.setSelect(selection);
        outputModel = id;
        outputSelection = selection;
        setWork(selecting);
    }

    @Override
    public List<String> outputModels() {
        return Stream.ofNullable(outputModel)
                .filter(id -> Objects.equals(outputSelection, getWork().getSelect()))
                .toList();
    }

    public Work getWork() {
        return Objects.requireNonNullElseGet(work, () -> new Work("dbt build"));
    }

    public void setWork(Work work) throws IOException {
        this.work = work;
        save();
    }

    @CheckForNull
    public DbtScheduleTrigger getSchedule() {
        return getTrigger(DbtScheduleTrigger.class);
    }

    /** What is wrong with settings that came as XML, and so past the form's validation. */
    @CheckForNull
    public String getProblem() {
        try {
            connectionInUse().validatedFor(getWork());
            getWork().validated();
            return Optional.ofNullable(getSchedule())
                    .map(DbtScheduleTrigger::getProblem)
                    .orElse(null);
        } catch (BadInputException e) {
            return e.getMessage();
        }
    }

    @Override
    public Plan plan() {
        return getWork().plan();
    }

    /** A build refuses a timeout that cannot be read, so the default only has to bound that. */
    @Override
    public Duration timeout() {
        try {
            return getWork().timeLimit();
        } catch (BadInputException e) {
            return Work.parseTimeout(null);
        }
    }

    @Override
    public Optional<String> concurrencyGroup() {
        return Optional.ofNullable(getWork().getConcurrencyGroup());
    }

    @Override
    protected Class<DbtBuild> getBuildClass() {
        return DbtBuild.class;
    }

    @Override
    public boolean checkout(
            @SuppressWarnings("rawtypes") AbstractBuild build,
            Launcher launcher,
            BuildListener listener,
            File changelog)
            throws IOException, InterruptedException {
        ((DbtBuild) build).checkOut(listener);
        return true;
    }

    @Override
    public List<Builder> getBuilders() {
        return List.of(new PlanBuilder());
    }

    @Override
    public boolean isConcurrentBuild() {
        return false;
    }

    @Override
    public int getQuietPeriod() {
        return getHasCustomQuietPeriod() ? super.getQuietPeriod() : 0;
    }

    @Override
    public Label getAssignedLabel() {
        return Jenkins.get().getLabel(getAssignedLabelString());
    }

    @Override
    public String getAssignedLabelString() {
        return connectionInUse().getLabel();
    }

    /** Jenkins' own word is "Project", which here is the folder around the job. */
    @Override
    public String getPronoun() {
        return AlternativeUiTextProvider.get(PRONOUN, this, Messages.DbtJob_DisplayName());
    }

    @Override
    public String getBuildNowText() {
        return isParameterized() ? Messages.DbtJob_RunWithParameters() : Messages.DbtJob_RunNow();
    }

    /** Checks all that is the plugin's before anything changes, so that a refused form leaves the job as it was. */
    @Override
    protected void submit(StaplerRequest2 request, StaplerResponse2 response)
            throws IOException, ServletException, Descriptor.FormException {
        JSONObject form = request.getSubmittedForm();
        JSONObject workForm = form.getJSONObject("work");
        Work newWork = Forms.accept(
                () -> {
                    OptionsForm.validateThreads(workForm.optString("threads"));
                    return request.bindJSON(Work.class, workForm).validated();
                },
                "work");
        boolean inherits = getDbtProject() != null && !form.optBoolean("ownConnection");
        Connection newConnection = inherits ? null : Connection.fromForm(request, newWork);
        TriggerDescriptor schedule = getDescriptor().getScheduleDescriptor();
        Trigger<?> newSchedule = schedule.newInstance(request, form.getJSONObject(schedule.getJsonSafeClassName()));
        super.submit(request, response);
        connection = newConnection;
        work = newWork;
        // Jenkins takes from the form only the triggers that have a ticked box, and the schedule has none.
        addTrigger(newSchedule);
    }

    @Override
    public DescriptorImpl getDescriptor() {
        return ExtensionList.lookupSingleton(DescriptorImpl.class);
    }

    /** The triggers that the form lists below the schedule. */
    public List<TriggerDescriptor> getOtherTriggerDescriptors() {
        return Trigger.for_(this).stream()
                .filter(descriptor -> descriptor != getDescriptor().getScheduleDescriptor())
                .toList();
    }

    @Extension(ordinal = 900)
    @Symbol("dbtJob")
    public static final class DescriptorImpl extends AbstractProjectDescriptor {

        /** Keeps class names out of {@code config.xml}. */
        @Initializer(before = InitMilestone.PLUGINS_STARTED)
        public static void addAliases() {
            Items.XSTREAM2.alias("dbt-job", DbtJob.class);
            hudson.model.Run.XSTREAM2.alias("dbt-build", DbtBuild.class);
            hudson.model.Run.XSTREAM2.alias("dbt-commit", CommitLog.Saved.class);
        }

        @NonNull
        @Override
        public String getDisplayName() {
            return Messages.DbtJob_DisplayName();
        }

        @NonNull
        @Override
        public String getDescription() {
            return Messages.DbtJob_Description();
        }

        @NonNull
        @Override
        public String getCategoryId() {
            return StandaloneProjectsCategory.ID;
        }

        @Override
        public String getIconClassName() {
            return RunAction.ICON;
        }

        @Override
        public DbtJob newInstance(@SuppressWarnings("rawtypes") ItemGroup parent, String name) {
            return new DbtJob(parent, name);
        }

        /** Jenkins' own timer would give runs without slots, and there is no SCM to poll. */
        @Override
        public boolean isApplicable(@SuppressWarnings("rawtypes") Descriptor descriptor) {
            return descriptor.clazz != TimerTrigger.class && descriptor.clazz != SCMTrigger.class;
        }

        public TriggerDescriptor getScheduleDescriptor() {
            return ExtensionList.lookupSingleton(DbtScheduleTrigger.DescriptorImpl.class);
        }
    }
}

package session

// leader is who chooses a run's actions.
type leader int

const (
	explorerLeads leader = iota
	// explorerThenModel is a scan with a model: see relay.
	explorerThenModel
	// modelExplores is a run without a task: see guided.
	modelExplores
	modelDoesTask
	verifierLeads
	recheckerLeads
	callerLeads
)

// mode is what a run's options amount to. The rest of the package asks it, and not the options.
type mode struct {
	leader leader
	// explores is set if the run is to cover the app, so that whatever keeps it out is a caveat.
	explores bool
	// replaysWrite is set where the user has given the app over to exploring. What a task
	// writes is meant to be written once, and a replay must not change the data that it works on.
	replaysWrite bool
	// testsWrites has flows make, change and delete records of peruse's own.
	testsWrites bool
	// isResumable has the journal hold what a resumed scan needs.
	isResumable bool
	// keepsMap saves what the next scan of the app can build on. Shards must all see the app alike.
	keepsMap bool
	// keepsWalk saves what a later comparison needs.
	keepsWalk bool
	// realTime skips no timer, and isScripted lays no persona's habits over the steps.
	realTime, isScripted bool
	// keepsDownloads is not for an explorer, which clicks on every file that it meets, unless the user named a workspace.
	keepsDownloads bool
	// auditsAll gives axe-core all the time that it needs.
	auditsAll bool
}

func modeOf(o *Options) mode {
	hasTask := o.Task != "" || o.Planner != nil
	m := mode{leader: leaderOf(o), explores: o.Command == Scan || o.Command == Run && !hasTask}
	m.replaysWrite = m.leader == recheckerLeads || m.sharesGraph() && !hasTask
	m.testsWrites = m.replaysWrite && (o.OwnWrites || o.AllowWrites)
	m.isResumable = o.Command == Scan && o.membership == nil && o.compared == nil
	m.keepsMap = m.isResumable && m.sharesGraph() && o.Resume == "" && o.Shard.Count <= 1
	m.keepsWalk = o.Command == Scan && o.membership == nil && o.Resume == "" && (o.compared == nil || o.compared.New.URL != "")
	m.isScripted = m.leader == verifierLeads || m.leader == recheckerLeads
	m.realTime = m.leader == verifierLeads || o.Browser.Visible
	m.keepsDownloads = hasTask || o.Workspace != ""
	m.auditsAll = o.Command == Scan && o.Timeout <= 0
	return m
}

func leaderOf(o *Options) leader {
	switch {
	case o.Command == Verify:
		return verifierLeads
	case o.Planner != nil:
		return callerLeads
	case o.Command == Recheck:
		return recheckerLeads
	case o.Model == nil || o.Spec != "" && o.Task+o.Persona == "": // its calls go to the requirements
		return explorerLeads
	case o.Command == Scan:
		return explorerThenModel
	case o.Task == "":
		return modelExplores
	}
	return modelDoesTask
}

// sharesGraph reports whether explorers do the work, of which there may be several.
func (m mode) sharesGraph() bool { return m.leader == explorerLeads || m.leader == explorerThenModel }

// isModelLed reports whether the model takes the first step.
func (m mode) isModelLed() bool { return m.leader == modelExplores || m.leader == modelDoesTask }

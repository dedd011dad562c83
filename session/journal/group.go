package journal

// Member is one persona of a focus group. Its own journal is in the sub-folder Slug.
type Member struct {
	Name string `json:"name"`
	Slug string `json:"slug"`
}

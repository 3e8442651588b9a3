package demo

func (s *stage) story() error {
	s.say("A simulated tenancy is listening on loopback. The provider and Terraform are the real ones.")
	if err := s.tfsync(0, "export"); err != nil {
		return err
	}
	s.say("The code, the workbook and the state are in %s. The simulated tenancy ends with this demo.", s.Dir)
	return nil
}
